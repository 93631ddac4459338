in vec2 place;

const vec3 COLOR = vec3(0.0, 0.2, 0.17);

void main() {
    shine(copyOf(vec3(place, 0.0), gl_InstanceID), COLOR, 0.7 * meanSpacing, 0.0, 1.0);
}
