// Two sprites of the scene, as they lie in memory: x, y, z and the spacing, then the colour and the role.
in uvec4 beforePlace, afterPlace;
in uint beforeLook, afterLook;
uniform float blend, why;
uniform bool cut;

const uint HIDDEN = 0u, IN_WEB = 1u, UNLIT = 5u, OWN = 0x80u;

// A star that would go further than this in one blend fades out and in again, and does not streak.
const float LONGEST_GLIDE = 5.0;

const float HAZE_PER_SPACING = 1.3;

// In the mean density: the most that the web's haze adds up to, so that no knot outshines a galaxy. Its hazes are
// no narrower than this, in the mean spacing, since it is a backdrop.
const float WEB_CEILING = 6.0, NARROWEST_WEB = 0.45;
const float WEB_GAIN = 1.3, GALAXY_GAIN = 0.4;

// A sparse galaxy's stars are brighter by this for each mean spacing between them, so that a dwarf shows.
const float SPARSE_GAIN = 3.6;

// Diffuse matter has no stars in it, so it only glimmers.
const float UNLIT_SPARKLE = 0.35;

const vec3 OWN_COLOR = vec3(1.0, 0.72, 0.36), OTHER_COLOR = vec3(0.09, 0.10, 0.2);

uint roleOf(uint look) {
    return (look >> 24) & ~OWN;
}

// With 1 last for a star of a galaxy, a stream or a tail.
vec4 colorOf(uint look) {
    vec3 color = vec3(uvec3(look, look >> 8, look >> 16) & 255u) / 255.0;
    color = mix(color, ((look >> 24) & OWN) != 0u ? OWN_COLOR : OTHER_COLOR, why);
    return vec4(roleOf(look) == HIDDEN ? vec3(0.0) : color, roleOf(look) > IN_WEB && roleOf(look) != UNLIT);
}

// A few bright stars among many faint ones, with a mean of 1.
float luminosity() {
    uint bits = uint(gl_VertexID) * 0x9E3779B1u;
    bits = (bits ^ (bits >> 15)) * 0x85EBCA77u;
    return (0.4 + 6.6 * pow(float(bits >> 8) / 16777216.0, 10.0)) * (roleOf(afterLook) == UNLIT ? UNLIT_SPARKLE : 1.0);
}

void main() {
    vec4 from = uintBitsToFloat(roleOf(beforeLook) == HIDDEN ? afterPlace : beforePlace);
    vec4 to = uintBitsToFloat(roleOf(afterLook) == HIDDEN ? beforePlace : afterPlace);
    vec4 way = vec4(across(from.xy, to.xy), to.zw - from.zw);
    bool leaps = cut || length(way.xyz) > LONGEST_GLIDE;

    // In a leap each star changes places at a moment of its own, so that the whole picture dissolves.
    float moment = 0.2 + 0.6 * fract(float(gl_VertexID) * 0.618034);
    float part = leaps ? step(moment, blend) : blend;
    float light = leaps && !cut ? min(abs(blend - moment) / 0.2, 1.0) : 1.0;
    vec4 place = from + part * way, color = mix(colorOf(beforeLook), colorOf(afterLook), part);
    float room = place.w / meanSpacing;
    float gain = mix(WEB_CEILING * room * room / (1.0 + WEB_CEILING * room * room / WEB_GAIN), GALAXY_GAIN + SPARSE_GAIN * room, color.a);
    float width = HAZE_PER_SPACING * max(place.w, (1.0 - color.a) * NARROWEST_WEB * meanSpacing);
    shine(copyOf(place.xyz, gl_InstanceID), light * gain * color.rgb, width, luminosity(), color.a);
}
