in vec2 vAt;
flat in vec2 vStyle;
flat in float vStrength;
uniform float grain;

const vec3 WARM = vec3(1.0, 0.79, 0.54), FEEDING = vec3(0.42, 0.62, 1.25);
const vec3 REACH_COLOR = vec3(0.5, 0.89, 1.0), HALO_COLOR = vec3(1.0, 0.56, 0.82);
const vec3 SATELLITE_COLOR = vec3(0.71, 0.95, 0.42), EMPTY_COLOR = vec3(1.0);

void main() {
    float radius = length(vAt), pixel = max(length(vec2(dFdx(radius), dFdy(radius))), 1e-6);
    float line = clamp(0.5 + 0.75 * grain - abs(radius - 1.0) / pixel, 0.0, 1.0);
    vec4 color;
    if (vStyle.x >= REACH) {
        color = vec4(vStyle.x == REACH ? REACH_COLOR : HALO_COLOR, 1.0) * line;
    } else if (vStyle.x == RETICLE) {
        color = vec4(vec3(0.9), 0.9) * line * step(0.42 * radius, min(abs(vAt.x), abs(vAt.y)));
    } else if (vStyle.x >= SATELLITE) {
        color = vec4(vStyle.x == SATELLITE ? SATELLITE_COLOR : vStyle.x == WELL ? WARM : EMPTY_COLOR, 1.0) * line;
    } else if (vStyle.x == DARK) {
        color = vec4(0.01, 0.0, 0.03, 0.92) * (1.0 - smoothstep(0.7, 1.25, radius));
    } else {
        // A quiet well is a shadow in a ring. A feeding one has a blaze between the two, and throws rays.
        float feeding = vStyle.y, shining = min(2.0 * feeding, 1.0), hole = mix(1.0, 0.3, shining);
        float shadow = 1.0 - smoothstep(hole - pixel, hole + pixel, radius);
        float rim = exp(-9.0 * abs(radius - 1.0));
        float rays = exp(-22.0 * min(abs(vAt.x), abs(vAt.y))) * pow(max(1.0 - radius / 4.0, 0.0), 2.0);
        float veil = 0.6 * shining * (1.0 - smoothstep(0.5, 1.15, radius));
        vec3 blaze = FEEDING * (feeding * rays + shining * (0.7 + 0.9 * feeding) * exp(-2.2 * max(radius - hole, 0.0)));
        color = vec4((1.0 - shadow) * (blaze + mix(WARM, 0.5 * FEEDING, shining) * (0.6 * line + 0.3 * rim)),
                     max(shadow, veil));
    }
    outColor = color * vStrength;
}
