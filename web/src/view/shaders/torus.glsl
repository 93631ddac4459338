uniform float horizon, focal, grain;
uniform vec2 sides, target;

vec2 across(vec2 from, vec2 to) {
    return to - from - sides * round((to - from) / sides);
}

// Copy 0 is the nearest to the target, and the other three lie on its far sides.
vec3 copyOf(vec3 place, int copy) {
    vec2 offset = across(target, place.xy);
    offset -= sides * vec2(copy & 1, copy >> 1) * (2.0 * step(0.0, offset) - 1.0);
    return vec3(target + offset, place.z);
}

float clearness(vec3 place) {
    return 1.0 - smoothstep(0.5 * horizon, horizon, distance(place.xy, target));
}
