// From light, of any strength, to the screen: a logarithm that keeps the hue, and whitens at the top.
uniform sampler2D sharp, bloom;
in vec2 vUv;

const float DARKEST = 0.42, WHITE = 26.0;
const vec3 NIGHT = vec3(0.008, 0.011, 0.036);

void main() {
    vec3 light = min(texture(sharp, vUv).rgb + texture(bloom, vUv).rgb, 6e4);
    float strength = max(max(light.r, light.g), max(light.b, 1e-6));
    float level = log(1.0 + strength / DARKEST) / log(1.0 + WHITE / DARKEST);
    vec3 hue = pow(light / strength, vec3(1.25));
    vec3 color = mix(hue * min(1.55 * level, 1.0), vec3(1.0, 0.98, 0.94), smoothstep(0.55, 1.15, level));
    float dither = fract(52.98 * fract(dot(gl_FragCoord.xy, vec2(0.06711, 0.005837)))) - 0.5;
    outColor = vec4(NIGHT + (1.0 - NIGHT) * color + dither / 255.0, 1.0);
}
