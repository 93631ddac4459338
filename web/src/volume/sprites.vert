// Two sprites of the scene, as they lie in memory: the place and the spacing, then the share, the mark and the look.
in uvec4 beforePlace, afterPlace;
in uvec3 beforeLook, afterLook;
uniform float blend;
// The side of a box as large as the region in focus, and the light of all the particles of a kind.
uniform float unit, exposure;
// What dark matter's light is multiplied by, so that it does not hide the galaxies in it.
uniform float darkLight;
uniform bool isSheet;
// The first and the last of the picked marks.
uniform ivec2 picked;
out vec3 vHaze, vPoint;
out float vPointSharpness;

const uint DARK = 2u;
const float SIGMAS = 2.4, TAU = 6.2831853;

// In CSS pixels: the sigmas of the finest point and of the widest haze.
const float FINEST = 0.65, WIDEST = 26.0;
// From close by, and from afar, where filaments should look unbroken.
const vec2 SIGMA_PER_SPACING = vec2(0.5, 0.62);

// Voids and walls hide the filaments behind them, and halos would burn them out. So light for a unit of mass rises
// with the density up to a filament's, and falls beyond it.
const float FILAMENT = 8.0, RISE = 0.8, FALL = 0.52;

// The most light that one particle's haze may have at its middle. A whole box needs its knots to stand out, but from
// close by, hundreds of hazes overlap and would burn out.
const float PEAK_FROM_AFAR = 1.6, PEAK_FROM_CLOSE = 0.12, PEAK_SLOPE = 0.2;

const float WELL_SIGMA = 1.6, WELL_LIGHT = 40.0, SPARKLE = 2.8, UNPICKED = 0.4;

vec3 colorOf(uint look) {
    return vec3(uvec3(look, look >> 8, look >> 16) & 255u) / 255.0;
}

void main() {
    vec4 from = uintBitsToFloat(blend < 1.0 ? beforePlace : afterPlace), to = uintBitsToFloat(afterPlace);
    vec3 place = wrapped(to.xyz - (1.0 - blend) * wrapped(to.xyz - from.xyz) - centre);
    vec4 seen = viewMatrix * vec4(place, 1.0);
    float spacing = mix(from.w, to.w, blend), share = uintBitsToFloat(afterLook.x), scale = focal / -seen.z;
    int mark = int(afterLook.y);

    vec3 color = mix(colorOf(beforeLook.z), colorOf(afterLook.z), blend) * presence(-seen.z);
    // Nearer matter is brighter, which tells the eye its depth.
    color *= exp2(clamp((length(cameraPosition) + seen.z) / min(halfDepth, 0.8 * unit), -1.5, 1.0));
    if (afterLook.z >> 24 == DARK) color *= darkLight;
    if (picked.x >= 0 && (mark < picked.x || mark > picked.y)) color *= UNPICKED;
    gl_Position = dot(color, color) > 0.0 && seen.z < 0.0 ? projectionMatrix * seen : OUT_OF_SIGHT;

    float density = max(share * pow(unit / max(spacing, 1e-9), isSheet ? 2.0 : 3.0) / FILAMENT, 1e-9);
    float gain = 2.0 / (pow(density, -RISE) + pow(density, FALL));
    float afar = period.x > 0.0 && unit > 0.6 ? smoothstep(0.1, 1.6, length(cameraPosition)) : 0.0;
    float light = exposure * gain * share * unit * unit;
    float width = spacing * mix(SIGMA_PER_SPACING.x, SIGMA_PER_SPACING.y, afar);
    float peak = mix(PEAK_FROM_CLOSE * min(pow(density, PEAK_SLOPE), 2.5), PEAK_FROM_AFAR, afar);
    float flux = scale * scale / (1.0 / light + 1.0 / (peak * TAU * width * width));
    float sigma = max(width * scale, FINEST);
    if (spacing == 0.0) {
        sigma = WELL_SIGMA;
        flux = WELL_LIGHT * TAU * sigma * sigma;
    }

    // Haze that is cut short would show as blobs, so it fades as well. Once particles are far apart on the screen,
    // each shows as a point too.
    float drawn = min(sigma, WIDEST);
    vHaze = color * flux / (TAU * sigma * sigma) * drawn / sigma;
    vPoint = color * SPARKLE * flux / (flux + mix(25.0, 80.0, afar));
    vPointSharpness = drawn * drawn / (FINEST * FINEST);
    gl_PointSize = 2.0 * SIGMAS * drawn * grain;
}
