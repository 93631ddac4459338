/** The wells' marks, the rings that flag some of them, the reticle on the pick, and the circles of the "why" overlay. */
import type { Activity, Mark } from "halowell";
import {
  BufferAttribute,
  DoubleSide,
  DynamicDrawUsage,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  Mesh,
  ShaderMaterial,
} from "three";

import type { Picked, ShownMark } from "../engine/messages";
import fragment from "./marks.frag?raw";
import vertex from "./marks.vert?raw";
import { across, copiesFor, lerp, type Surroundings } from "./torus";
import torus from "./torus.glsl?raw";

const STYLES = { DARK: 0, RINGED: 1, SATELLITE: 2, EMPTY: 3, WELL: 4, RETICLE: 5, REACH: 6, HALO: 7 };
const FLAGS = { satellite: STYLES.SATELLITE, empty: STYLES.EMPTY, well: STYLES.WELL };
const FEEDING: Record<Activity, number> = { quiet: 0, seyfert: 0.5, quasar: 1 };
const FLOATS = 6;
const CORNERS = [-1, -1, 1, -1, 1, 1, -1, -1, 1, 1, -1, 1];
const MOST_COPIES = 4;

/** A square for each copy of the field, with the copy's number as its z. */
function squares(): BufferAttribute {
  const points = Array.from({ length: (MOST_COPIES * CORNERS.length) / 2 }, (_, i) => [
    CORNERS[(2 * i) % CORNERS.length] ?? 0,
    CORNERS[(2 * i + 1) % CORNERS.length] ?? 0,
    Math.floor((2 * i) / CORNERS.length),
  ]);
  return new BufferAttribute(Float32Array.from(points.flat()), 3);
}

export class Marks extends Mesh<InstancedBufferGeometry, ShaderMaterial> {
  private before = new Map<bigint, Mark>();
  private after = new Map<bigint, ShownMark>();
  private buffer = new InstancedInterleavedBuffer(new Float32Array(), FLOATS);

  constructor(private readonly surroundings: Surroundings) {
    const defines = Object.fromEntries(
      Object.entries(STYLES).map(([name, style]) => [name, style.toFixed(1)]),
    );
    super(
      new InstancedBufferGeometry(),
      new ShaderMaterial({
        vertexShader: torus + vertex,
        fragmentShader: fragment,
        uniforms: surroundings,
        defines,
        transparent: true,
        premultipliedAlpha: true,
        depthTest: false,
        side: DoubleSide,
        forceSinglePass: true,
      }),
    );
    this.frustumCulled = false;
  }

  receive(marks: ShownMark[], cut: boolean): void {
    this.before = cut ? new Map<bigint, Mark>() : this.after;
    this.after = new Map(marks.map((mark) => [mark.id, mark]));
  }

  /** Where a mark is drawn now. A site has none of its own, so the frames may not know it yet. */
  placeOf(mark: Pick<Mark, "id" | "position">, blend: number): [number, number] {
    const to = (this.after.get(mark.id) ?? mark).position;
    const from = this.before.get(mark.id)?.position ?? to;
    const along = (axis: 0 | 1) =>
      from[axis] + blend * across(from[axis], to[axis], this.surroundings.sides.value[axis]);
    return [along(0), along(1)];
  }

  prepare(blend: number, picked: Picked | undefined, why: number): void {
    const values: number[] = [];
    for (const [id, to] of this.after) {
      const from = this.before.get(id) ?? { ...to, size: 0 };
      values.push(
        ...this.placeOf(to, blend),
        lerp(from.size, to.size, blend),
        1,
        to.ring ? STYLES.RINGED : STYLES.DARK,
        lerp(FEEDING[from.activity], FEEDING[to.activity], blend),
      );
      if (to.flag) values.push(...this.placeOf(to, blend), to.size, 1, FLAGS[to.flag], 0);
      if (to.reach)
        values.push(...this.placeOf(to, blend), to.reach.radius, to.reach.strength, STYLES.REACH, 0);
    }
    for (const [id, gone] of this.before)
      if (!this.after.has(id))
        values.push(
          gone.position[0],
          gone.position[1],
          gone.size,
          1 - blend,
          gone.ring ? STYLES.RINGED : STYLES.DARK,
          0,
        );
    if (picked) {
      values.push(
        ...this.placeOf(picked.mark, blend),
        Math.max(picked.mark.galaxyRadius, picked.mark.size),
        1,
        STYLES.RETICLE,
        0,
      );
      const holder = picked.host ?? picked.galaxy;
      if (holder) {
        const place = this.placeOf(holder, blend);
        values.push(
          ...place,
          picked.summary.reach,
          why,
          STYLES.REACH,
          0,
          ...place,
          holder.haloRadius,
          why,
          STYLES.HALO,
          0,
        );
      }
    }
    this.upload(values);
  }

  private upload(values: number[]): void {
    if (values.length > this.buffer.array.length) {
      this.buffer = new InstancedInterleavedBuffer(new Float32Array(2 * values.length), FLOATS).setUsage(
        DynamicDrawUsage,
      );
      this.geometry.dispose();
      this.geometry = new InstancedBufferGeometry()
        .setAttribute("position", squares())
        .setAttribute("mark", new InterleavedBufferAttribute(this.buffer, 4, 0))
        .setAttribute("style", new InterleavedBufferAttribute(this.buffer, 2, 4));
    }
    this.buffer.set(values, 0).needsUpdate = true;
    this.geometry.instanceCount = values.length / FLOATS;
    this.geometry.setDrawRange(0, (copiesFor(this.surroundings) * CORNERS.length) / 2);
    this.visible = values.length > 0;
  }
}
