/** The stars and the scaffold, as light that adds up. */
import { SPRITE_BYTES } from "halowell";

import type { Sheet } from "../engine/messages";
import { Layer, Records, SpriteFrames, type Uniforms } from "./layer";
import fragment from "./shaders/light.frag?raw";
import light from "./shaders/light.glsl?raw";
import scaffoldVertex from "./shaders/scaffold.vert?raw";
import starsVertex from "./shaders/stars.vert?raw";
import { copiesFor, type Surroundings } from "./torus";
import torus from "./shaders/torus.glsl?raw";

const SPRITE_WORDS = SPRITE_BYTES / Uint32Array.BYTES_PER_ELEMENT;

export class Lights {
  readonly uniforms = { blend: { value: 1 }, why: { value: 0 }, cut: { value: false } };
  readonly scaffold: Layer;
  readonly stars: Layer;
  private readonly spacings = { stars: { value: 1 }, scaffold: { value: 1 } };
  private readonly frames: SpriteFrames;

  constructor(private readonly surroundings: Surroundings) {
    const layerOf = (vertex: string, uniforms: Uniforms) =>
      new Layer(
        "POINTS",
        "add",
        { vertex: torus + light + vertex, fragment },
        { ...surroundings, ...uniforms },
      );
    this.stars = layerOf(starsVertex, { ...this.uniforms, meanSpacing: this.spacings.stars });
    this.scaffold = layerOf(scaffoldVertex, { meanSpacing: this.spacings.scaffold });
    this.scaffold.visible = false;
    this.frames = new SpriteFrames(this.stars, SPRITE_WORDS);
  }

  begin({ size, spacing, scaffold }: Sheet): void {
    this.spacings.stars.value = spacing;
    this.spacings.scaffold.value = Math.sqrt((2 * size[0] * size[1]) / Math.max(scaffold.length, 1));
    this.scaffold.attributes = { place: [new Records(scaffold, 2), 2, 0] };
    this.scaffold.vertices = scaffold.length / 2;
  }

  receive(stars: Uint32Array, cut: boolean): void {
    this.frames.receive(stars);
    this.uniforms.cut.value = cut;
  }

  prepare(blend: number): void {
    this.uniforms.blend.value = blend;
    this.stars.instances = this.scaffold.instances = copiesFor(this.surroundings);
  }
}
