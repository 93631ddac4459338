in vec3 vHaze, vPoint;
in float vPointSharpness;

// At the sprite's rim, 2.4 sigmas out, the haze is brought to nothing.
const float FALL = 2.88, RIM = 0.0561;

void main() {
    vec2 at = 2.0 * gl_PointCoord - 1.0;
    float fall = FALL * dot(at, at);
    outColor = vec4(vHaze * max(exp(-fall) - RIM, 0.0) + vPoint * exp(-fall * vPointSharpness), 1.0);
}
