/** Draws layers with WebGL2. A general renderer would be a quarter of the page's first load, for a few kinds of call. */
import type { Attribute, Layer, Records, Target, Uniforms, Words } from "./layer";

const HEAD = "#version 300 es\nprecision highp float;\nprecision highp int;\n";
const VERTEX_HEAD = `${HEAD}uniform mat4 viewMatrix, projectionMatrix;\n`;
const FRAGMENT_HEAD = `${HEAD}out vec4 outColor;\n`;
const WORD_BYTES = 4;

interface Program {
  program: WebGLProgram;
  uniforms: { name: string; type: number; location: WebGLUniformLocation | null }[];
}

/** Nothing, if the browser cannot sum light in floating point. A canvas gives the same context every time. */
export function contextOf(canvas: HTMLCanvasElement): WebGL2RenderingContext | undefined {
  const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
  // Asking for an extension also turns it on.
  const sumsLight = ["EXT_color_buffer_float", "EXT_color_buffer_half_float"].some((name) =>
    gl?.getExtension(name),
  );
  return gl && sumsLight ? gl : undefined;
}

/** It makes what it needs on first use, so a context that was lost and restored just gets a new one. */
export class Renderer {
  private readonly programs = new Map<Layer["shaders"], Program>();
  private readonly buffers = new WeakMap<Records, { buffer: WebGLBuffer; words?: Words }>();
  private readonly targets = new Map<Target, { texture: WebGLTexture; framebuffer: WebGLFramebuffer }>();

  private readonly gl: WebGL2RenderingContext;

  constructor(canvas: HTMLCanvasElement) {
    const gl = contextOf(canvas);
    if (!gl) throw new Error("the browser gave no WebGL context");
    this.gl = gl;
  }

  /** Draws from here on into a target, or without one onto the canvas. */
  drawInto(target: Target | undefined, clear = false): void {
    const { gl } = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, target ? this.storageOf(target).framebuffer : null);
    gl.viewport(0, 0, target?.width ?? gl.drawingBufferWidth, target?.height ?? gl.drawingBufferHeight);
    if (clear) gl.clear(gl.COLOR_BUFFER_BIT);
  }

  /** @param shared uniforms for whichever of them the layer does not have */
  draw(layer: Layer, shared: Uniforms = {}): void {
    const { gl } = this;
    if (!layer.visible || layer.vertices * layer.instances === 0 || gl.isContextLost()) return;
    const { program, uniforms } = this.programOf(layer.shaders);
    gl.useProgram(program);
    this.setUniforms(uniforms, { ...shared, ...layer.uniforms });
    const slots = Object.entries(layer.attributes)
      .map(([name, attribute]) => ({ slot: gl.getAttribLocation(program, name), attribute }))
      .filter(({ slot }) => slot >= 0);
    for (const { slot, attribute } of slots) this.feed(slot, attribute);
    if (layer.blending === "replace") gl.disable(gl.BLEND);
    else gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, layer.blending === "add" ? gl.ONE : gl.ONE_MINUS_SRC_ALPHA);
    gl.drawArraysInstanced(gl[layer.shape], 0, layer.vertices, layer.instances);
    for (const { slot } of slots) gl.disableVertexAttribArray(slot);
  }

  freeTargets(): void {
    for (const { texture, framebuffer } of this.targets.values()) {
      this.gl.deleteFramebuffer(framebuffer);
      this.gl.deleteTexture(texture);
    }
    this.targets.clear();
  }

  private setUniforms(uniforms: Program["uniforms"], boxes: Uniforms): void {
    const { gl } = this;
    let unit = 0;
    for (const { name, type, location } of uniforms) {
      const value = boxes[name]?.value;
      if (value === undefined) throw new Error(`a shader's ${name} has no value`);
      if (typeof value !== "object") {
        if (type === gl.FLOAT) gl.uniform1f(location, Number(value));
        else gl.uniform1i(location, Number(value));
      } else if (!(Symbol.iterator in value)) {
        const { texture } = this.storageOf(value);
        gl.activeTexture(gl.TEXTURE0 + unit);
        gl.bindTexture(gl.TEXTURE_2D, texture);
        gl.uniform1i(location, unit++);
      } else if (type === gl.FLOAT_MAT4) gl.uniformMatrix4fv(location, false, [...value]);
      else if (type === gl.FLOAT_VEC3) gl.uniform3fv(location, [...value]);
      else if (type === gl.FLOAT_VEC2) gl.uniform2fv(location, [...value]);
      else if (type === gl.INT_VEC2) gl.uniform2iv(location, [...value]);
      else throw new Error(`a shader's ${name} is of a type that cannot be set`);
    }
  }

  private feed(slot: number, [records, size, offset]: Attribute): void {
    const { gl } = this;
    const { words, stride, each } = records;
    const held = this.buffers.get(records) ?? { buffer: gl.createBuffer() };
    gl.bindBuffer(gl.ARRAY_BUFFER, held.buffer);
    if (held.words !== words) gl.bufferData(gl.ARRAY_BUFFER, words, gl.DYNAMIC_DRAW);
    this.buffers.set(records, { buffer: held.buffer, words });
    gl.enableVertexAttribArray(slot);
    gl.vertexAttribDivisor(slot, each === "instance" ? 1 : 0);
    if (words instanceof Float32Array)
      gl.vertexAttribPointer(slot, size, gl.FLOAT, false, stride * WORD_BYTES, offset * WORD_BYTES);
    else gl.vertexAttribIPointer(slot, size, gl.UNSIGNED_INT, stride * WORD_BYTES, offset * WORD_BYTES);
  }

  private programOf(shaders: Layer["shaders"]): Program {
    const { gl } = this;
    const known = this.programs.get(shaders);
    if (known) return known;
    const program = gl.createProgram();
    const compile = (type: number, source: string) => {
      const shader = gl.createShader(type);
      if (!shader) return "";
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      return gl.getShaderInfoLog(shader) ?? "";
    };
    const log =
      compile(gl.VERTEX_SHADER, VERTEX_HEAD + shaders.vertex) +
      compile(gl.FRAGMENT_SHADER, FRAGMENT_HEAD + shaders.fragment);
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost())
      throw new Error(`a shader did not compile: ${log}${gl.getProgramInfoLog(program) ?? ""}`);
    const length = Number(gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS));
    const uniforms = Array.from({ length }, (_, i) => gl.getActiveUniform(program, i))
      .filter((uniform) => uniform !== null)
      .map(({ name, type }) => ({ name, type, location: gl.getUniformLocation(program, name) }));
    this.programs.set(shaders, { program, uniforms });
    return { program, uniforms };
  }

  private storageOf(target: Target) {
    const { gl } = this;
    const known = this.targets.get(target);
    if (known) return known;
    const storage = { texture: gl.createTexture(), framebuffer: gl.createFramebuffer() };
    gl.bindTexture(gl.TEXTURE_2D, storage.texture);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA16F, target.width, target.height);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    for (const wrap of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T])
      gl.texParameteri(gl.TEXTURE_2D, wrap, gl.CLAMP_TO_EDGE);
    gl.bindFramebuffer(gl.FRAMEBUFFER, storage.framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, storage.texture, 0);
    this.targets.set(target, storage);
    return storage;
  }
}
