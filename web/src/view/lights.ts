/** The stars and the scaffold, as light that adds up. */
import { SPRITE_BYTES } from "halowell";
import {
  AdditiveBlending,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  BufferAttribute,
  DynamicDrawUsage,
  InstancedBufferGeometry,
  type IUniform,
  Points,
  Scene,
  ShaderMaterial,
} from "three";

import type { Sheet } from "../engine/messages";
import lightFragment from "./light.frag?raw";
import light from "./light.glsl?raw";
import scaffoldVertex from "./scaffold.vert?raw";
import starsVertex from "./stars.vert?raw";
import { copiesFor, type Surroundings } from "./torus";
import torus from "./torus.glsl?raw";

const SPRITE_WORDS = SPRITE_BYTES / Uint32Array.BYTES_PER_ELEMENT;

class Layer extends Points<InstancedBufferGeometry, ShaderMaterial> {
  readonly spacing = { value: 1 };

  constructor(vertex: string, uniforms: Record<string, IUniform>) {
    super(new InstancedBufferGeometry());
    this.material = new ShaderMaterial({
      vertexShader: torus + light + vertex,
      fragmentShader: lightFragment,
      uniforms: { ...uniforms, meanSpacing: this.spacing },
      blending: AdditiveBlending,
      depthTest: false,
    });
    this.frustumCulled = false;
  }

  /** Frees the last buffers. */
  refill(count: number, attributes: Record<string, BufferAttribute | InterleavedBufferAttribute>): void {
    this.geometry.dispose();
    this.geometry = new InstancedBufferGeometry();
    this.geometry.setDrawRange(0, count);
    for (const [name, attribute] of Object.entries(attributes)) this.geometry.setAttribute(name, attribute);
  }
}

export class Lights extends Scene {
  readonly uniforms = { blend: { value: 1 }, why: { value: 0 }, cut: { value: false } };
  readonly scaffold: Layer;
  private readonly stars: Layer;
  private last?: Uint32Array;

  constructor(private readonly surroundings: Surroundings) {
    super();
    this.stars = new Layer(starsVertex, { ...surroundings, ...this.uniforms });
    this.scaffold = new Layer(scaffoldVertex, surroundings);
    this.visible = this.scaffold.visible = false;
    this.add(this.stars, this.scaffold);
  }

  begin({ size, spacing, scaffold }: Sheet): void {
    this.visible = true;
    this.stars.spacing.value = spacing;
    this.scaffold.spacing.value = Math.sqrt((2 * size[0] * size[1]) / Math.max(scaffold.length, 1));
    this.scaffold.refill(scaffold.length / 2, { place: new BufferAttribute(scaffold, 2) });
  }

  /** The older frame's buffer takes the new one. */
  receive(stars: Uint32Array, cut: boolean): void {
    if (stars.length !== this.last?.length) this.resize(stars.length);
    this.last = stars;
    const { geometry } = this.stars;
    for (const part of ["Place", "Look"]) {
      const spare = geometry.getAttribute(`before${part}`);
      geometry
        .setAttribute(`before${part}`, geometry.getAttribute(`after${part}`))
        .setAttribute(`after${part}`, spare);
    }
    const { data } = geometry.getAttribute("afterPlace") as InterleavedBufferAttribute;
    data.array = stars;
    data.needsUpdate = true;
    this.uniforms.cut.value = cut;
  }

  prepare(blend: number): void {
    this.uniforms.blend.value = blend;
    this.stars.geometry.instanceCount = this.scaffold.geometry.instanceCount = copiesFor(this.surroundings);
  }

  /** The last frame is carried over, so that the blend goes on. */
  private resize(words: number): void {
    const last = new Uint32Array(words);
    last.set(this.last?.subarray(0, words) ?? []);
    const sprites = (name: string) => {
      const buffer = new InterleavedBuffer(last, SPRITE_WORDS).setUsage(DynamicDrawUsage);
      return {
        [`${name}Place`]: new InterleavedBufferAttribute(buffer, 4, 0),
        [`${name}Look`]: new InterleavedBufferAttribute(buffer, 1, 4),
      };
    };
    this.stars.refill(words / SPRITE_WORDS, { ...sprites("before"), ...sprites("after") });
  }
}
