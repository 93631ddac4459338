// Two sprites of the scene, as they lie in memory: the place and the spacing, then the share, the mark and the look.
in uvec4 beforePlace, afterPlace;
in uvec3 beforeLook, afterLook;
uniform float blend;
// The side of a box as large as the region in focus, and the light of all the particles of a kind.
uniform float unit, exposure;
uniform bool isSheet;
// The first and the last of the picked marks.
uniform ivec2 picked;
out vec3 vHaze, vPoint;
out float vPointSharpness;

const float SIGMAS = 2.4, TAU = 6.2831853;

// In CSS pixels: the sigmas of the finest point and of the widest haze.
const float FINEST = 0.65, WIDEST = 26.0;
const float SIGMA_PER_SPACING = 0.55;

// Voids and walls hide the filaments behind them, and halos would burn them out. So light for a unit of mass rises
// with the density up to a filament's, and falls beyond it.
const float FILAMENT = 14.0, RISE = 0.62, FALL = 0.42;

const float WELL_SIGMA = 1.6, WELL_LIGHT = 40.0, SPARKLE = 2.2, UNPICKED = 0.4;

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
    if (picked.x >= 0 && (mark < picked.x || mark > picked.y)) color *= UNPICKED;
    gl_Position = dot(color, color) > 0.0 && seen.z < 0.0 ? projectionMatrix * seen : OUT_OF_SIGHT;

    float density = max(share * pow(unit / max(spacing, 1e-9), isSheet ? 2.0 : 3.0) / FILAMENT, 1e-9);
    float gain = 2.0 / (pow(density, -RISE) + pow(density, FALL));
    float flux = exposure * gain * share * unit * unit * scale * scale;
    float sigma = max(SIGMA_PER_SPACING * spacing * scale, FINEST);
    if (spacing == 0.0) {
        sigma = WELL_SIGMA;
        flux = WELL_LIGHT * TAU * sigma * sigma;
    }

    // Haze that is cut short would show as blobs, so it fades as well. Once particles are far apart on the screen,
    // each shows as a point too.
    float drawn = min(sigma, WIDEST);
    vHaze = color * flux / (TAU * sigma * sigma) * drawn / sigma;
    vPoint = color * SPARKLE * flux / (flux + 60.0);
    vPointSharpness = drawn * drawn / (FINEST * FINEST);
    gl_PointSize = 2.0 * SIGMAS * drawn * grain;
}
