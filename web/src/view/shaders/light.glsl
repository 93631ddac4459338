// A body's light: a haze as wide as the room that it has, and a sharp point. At the mean density haze sums to 1.
uniform float meanSpacing;
out vec3 vHaze, vPoint;
out float vPointSharpness;

const float SIGMAS = 2.4, TAU = 6.2831853;

// In CSS pixels: the sigmas of the finest point and of the widest haze, and the area of mean haze that a point
// may match.
const float FINEST = 0.6, WIDEST = 42.0, BRIGHTEST = 70.0;

// Up close the haze is dimmed, so that a galaxy's heart is not burnt out and its stars show. The web is dimmed
// more, and sparkles less, so that the galaxy stands out.
const vec2 CLOSEST_ROOM = vec2(30.0, 160.0), CLOSE_HAZE = vec2(0.12, 0.12), SPARKLE = vec2(0.6, 1.0);

void shine(vec3 place, vec3 color, float width, float luminosity, float inGalaxy) {
    vec4 seen = viewMatrix * vec4(place, 1.0);
    float scale = focal / grain / -seen.z, room = meanSpacing * scale, flux = room * room;
    color *= clearness(place) * smoothstep(0.1, 0.6, -seen.z);
    gl_Position = dot(color, color) > 0.0 ? projectionMatrix * seen : vec4(2.0, 2.0, 2.0, 1.0);

    // Haze that is cut short would show as blobs, so it fades as well.
    float sigma = max(width * scale, FINEST), drawn = min(sigma, WIDEST);
    float haze = mix(1.0, mix(CLOSE_HAZE.x, CLOSE_HAZE.y, inGalaxy), smoothstep(2.0, 30.0, room));
    haze *= min(mix(CLOSEST_ROOM.x, CLOSEST_ROOM.y, inGalaxy) / room, 1.0) * drawn / sigma;
    vHaze = color * haze * flux / (TAU * sigma * sigma);
    vec3 pale = mix(color, vec3(max(color.r, max(color.g, color.b))), 0.3);
    vPoint = pale * luminosity * mix(SPARKLE.x, SPARKLE.y, inGalaxy) * BRIGHTEST * flux / (flux + 6.0 * BRIGHTEST) / (TAU * FINEST * FINEST);
    vPointSharpness = drawn * drawn / (FINEST * FINEST);
    gl_PointSize = 2.0 * SIGMAS * drawn * grain;
}
