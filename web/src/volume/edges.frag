uniform float edgeOpacity;

void main() {
    outColor = edgeOpacity * vec4(0.72, 0.71, 1.0, 1.0);
}
