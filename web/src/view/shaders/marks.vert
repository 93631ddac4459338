// x, y, the radius and the strength; then the style, and how brightly it feeds.
in vec4 mark;
in vec2 style;
// A corner of a square, and the number of its copy of the field.
in vec3 position;
out vec2 vAt;
flat out vec2 vStyle;
flat out float vStrength;

void main() {
    vec3 place = copyOf(vec3(mark.xy, 0.0), int(position.z));
    vec4 seen = viewMatrix * vec4(place, 1.0);
    float perPixel = -seen.z / focal * grain;
    bool lies = style.x >= REACH, aims = style.x == RETICLE, flags = style.x >= SATELLITE && style.x <= WELL;
    float radius = aims ? max(1.12 * mark.z, 14.0 * perPixel) : flags ? max(1.4 * mark.z, 4.5 * perPixel) : mark.z;
    vAt = position.xy * (style.x == RINGED && style.y > 0.0 ? 4.0 : aims || lies ? 1.15 : 2.0);
    vStyle = style;

    // Marks of a few pixels would only be specks, and a reticle round a whole screen is in the way.
    vStrength = mark.w * clearness(place) * step(seen.z, 0.0);
    if (aims) vStrength *= 1.0 - smoothstep(110.0, 170.0, radius / perPixel);
    else if (!lies && !flags) vStrength *= smoothstep(1.5, 5.0, radius / perPixel / (1.0 + style.y));
    if (lies) {
        seen = viewMatrix * vec4(place.xy + radius * vAt, 0.0, 1.0);
        vStrength = position.z == 0.0 ? mark.w : 0.0;
    } else {
        seen.xy += radius * vAt;
    }
    gl_Position = vStrength > 0.0 ? projectionMatrix * seen : vec4(2.0, 2.0, 2.0, 1.0);
}
