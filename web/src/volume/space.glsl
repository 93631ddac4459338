// Where things are. The view's centre is at the origin, and a periodic box wraps round it.
uniform vec3 centre, period, cameraPosition;
// Matter is shown within this of the centre's depth.
uniform float halfDepth;
// CSS pixels that a unit of length spans at a depth of one, and the canvas's pixels in each.
uniform float focal, grain;

const vec4 OUT_OF_SIGHT = vec4(2.0, 2.0, 2.0, 1.0);

vec3 wrapped(vec3 offset) {
    return offset - period * round(offset / max(period, 1e-9));
}

// From 1 at the centre's depth to 0 at either face of the slab.
float presence(float depth) {
    return 1.0 - smoothstep(0.45, 1.0, abs(depth - length(cameraPosition)) / halfDepth);
}
