// A square round each mark: its place and radius, and its host's radius, which is 0 for a halo.
in vec4 mark;
in float hostRadius;
in vec2 position;
uniform ivec2 picked;
// In CSS pixels: the radius at which a halo shows its satellites.
uniform float resolved;
uniform bool showsAll;
out vec2 vAt;
flat out vec4 vColor;
flat out float vRadius;

const vec3 HALO = vec3(1.0, 0.79, 0.54), SATELLITE = vec3(0.5, 0.89, 1.0);

// In CSS pixels: smaller halos get no ring unless they are picked, and no ring is smaller.
const float SMALLEST = 7.0;

void main() {
    vec4 seen = viewMatrix * vec4(wrapped(mark.xyz - centre), 1.0);
    float scale = focal / -seen.z, radius = mark.w * scale;
    float shown = hostRadius > 0.0 ? step(resolved, hostRadius * scale) : smoothstep(SMALLEST, 2.5 * SMALLEST, radius);
    bool isPicked = gl_InstanceID == picked.x;
    float strength = isPicked ? 0.95 : showsAll ? 0.4 * shown * presence(-seen.z) : 0.0;
    vColor = strength * vec4(isPicked ? vec3(1.0) : hostRadius > 0.0 ? SATELLITE : HALO, 1.0);
    vRadius = max(radius, SMALLEST);
    vAt = position.xy * (vRadius + 2.0);
    seen.xy += vAt / scale;
    gl_Position = strength > 0.0 && seen.z < 0.0 ? projectionMatrix * seen : OUT_OF_SIGHT;
}
