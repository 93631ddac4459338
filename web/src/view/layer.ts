/** What there is to draw, with no tie to a WebGL context, so that it outlives the loss of one. */

export type Words = Float32Array | Uint32Array;

/** A floating-point picture that can be drawn into, and then read by a shader. */
export interface Target {
  readonly width: number;
  readonly height: number;
}

/** Layers that share one of these boxes all see its changes. */
export type Uniforms = Record<string, { value: number | boolean | Iterable<number> | Target }>;

/** Records of 32-bit words, one for each vertex or instance. They are sent again whenever `words` is another array. */
export class Records {
  constructor(
    public words: Words,
    readonly stride: number,
    readonly each: "vertex" | "instance" = "vertex",
  ) {}

  get count(): number {
    return this.words.length / this.stride;
  }
}

/** So many words of each record, from an offset. */
export type Attribute = [records: Records, size: number, offset: number];

/** One call to draw. Its vertex shader is given `viewMatrix` and `projectionMatrix`, and its fragment shader `outColor`. */
export class Layer {
  visible = true;
  attributes: Record<string, Attribute> = {};
  vertices = 0;
  instances = 1;

  /** @param blending "over" is for colours that are premultiplied by their alpha */
  constructor(
    readonly shape: "POINTS" | "LINES" | "TRIANGLES",
    readonly blending: "add" | "over" | "replace",
    readonly shaders: { vertex: string; fragment: string },
    readonly uniforms: Uniforms,
  ) {}
}

/** The corners of the two triangles of a square from −1 to 1. */
export const SQUARE = [-1, -1, 1, -1, 1, 1, -1, -1, 1, 1, -1, 1];

/** Two frames of sprites, which a shader blends as `beforePlace`, `beforeLook`, `afterPlace` and `afterLook`. */
export class SpriteFrames {
  private before: Records;
  private after: Records;

  /** @param stride the words of a sprite: four for its place, and the rest for its look */
  constructor(
    private readonly layer: Layer,
    stride: number,
  ) {
    this.before = new Records(new Uint32Array(), stride);
    this.after = new Records(new Uint32Array(), stride);
  }

  /** The older frame's buffer takes the new one. If their counts differ, the last is cut or padded to match. */
  receive(sprites: Uint32Array): void {
    const [before, after] = ([this.before, this.after] = [this.after, this.before]);
    after.words = sprites;
    if (before.count !== after.count) {
      const last = before.words.subarray(0, sprites.length);
      (before.words = new Uint32Array(sprites.length)).set(last);
    }
    const look = after.stride - 4;
    this.layer.vertices = after.count;
    this.layer.attributes = {
      beforePlace: [before, 4, 0],
      beforeLook: [before, look, 4],
      afterPlace: [after, 4, 0],
      afterLook: [after, look, 4],
    };
  }
}
