// Four samples, each of which the card has already interpolated between four pixels.
uniform sampler2D source;
uniform float spread, threshold, gain;
in vec2 vUv;

const vec3 LUMINANCE = vec3(0.2126, 0.7152, 0.0722);

vec3 brightAt(float x, float y) {
    // A sum of light can overflow a half float, and an infinity would spread over the whole picture.
    vec3 light = min(texture(source, vUv + spread * vec2(x, y) / vec2(textureSize(source, 0))).rgb, 8e3);
    return light * step(threshold, dot(light, LUMINANCE));
}

void main() {
    outColor = vec4(0.25 * gain * (brightAt(-1.0, -1.0) + brightAt(1.0, -1.0) + brightAt(-1.0, 1.0) + brightAt(1.0, 1.0)), 1.0);
}
