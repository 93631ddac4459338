in vec2 vAt;
flat in vec4 vColor;
flat in float vRadius;

void main() {
    outColor = vColor * clamp(1.1 - abs(length(vAt) - vRadius), 0.0, 1.0);
}
