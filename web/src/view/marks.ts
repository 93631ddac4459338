/** The wells' marks, the rings that flag some of them, the reticle on the pick, and the circles of the "why" overlay. */
import type { Activity, Mark } from "halowell";

import type { Picked, ShownMark } from "../engine/messages";
import { Layer, Records, SQUARE } from "./layer";
import fragment from "./shaders/marks.frag?raw";
import vertex from "./shaders/marks.vert?raw";
import { across, copiesFor, lerp, type Surroundings } from "./torus";
import torus from "./shaders/torus.glsl?raw";

const STYLES = { DARK: 0, RINGED: 1, SATELLITE: 2, EMPTY: 3, WELL: 4, RETICLE: 5, REACH: 6, HALO: 7 };
const FLAGS = { satellite: STYLES.SATELLITE, empty: STYLES.EMPTY, well: STYLES.WELL };
const FEEDING: Record<Activity, number> = { quiet: 0, seyfert: 0.5, quasar: 1 };
const FLOATS = 6;
const MOST_COPIES = 4;

/** A square for each copy of the field, with the copy's number as its z. */
function squares(): Records {
  const points = Array.from({ length: (MOST_COPIES * SQUARE.length) / 2 }, (_, i) => [
    SQUARE[(2 * i) % SQUARE.length] ?? 0,
    SQUARE[(2 * i + 1) % SQUARE.length] ?? 0,
    Math.floor((2 * i) / SQUARE.length),
  ]);
  return new Records(Float32Array.from(points.flat()), 3);
}

export class Marks extends Layer {
  private before = new Map<bigint, Mark>();
  private after = new Map<bigint, ShownMark>();
  private readonly records = new Records(new Float32Array(), FLOATS, "instance");

  constructor(private readonly surroundings: Surroundings) {
    const styles = Object.entries(STYLES)
      .map(([name, style]) => `const float ${name} = ${style.toFixed(1)};\n`)
      .join("");
    super(
      "TRIANGLES",
      "over",
      { vertex: styles + torus + vertex, fragment: styles + fragment },
      surroundings,
    );
    this.attributes = {
      position: [squares(), 3, 0],
      mark: [this.records, 4, 0],
      style: [this.records, 2, 4],
    };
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
    this.records.words = Float32Array.from(values);
    this.instances = this.records.count;
    this.vertices = (copiesFor(this.surroundings) * SQUARE.length) / 2;
  }
}
