in vec3 position;
uniform vec3 size;

void main() {
    gl_Position = projectionMatrix * viewMatrix * vec4(size * position, 1.0);
}
