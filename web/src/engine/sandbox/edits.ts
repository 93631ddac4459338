/** What the tools do to a world, in amounts that suit it. */
import type { Halowell, Kind, World } from "halowell";

import type { Place, Stroke } from "./messages";

const FIELD = { size: [128, 128], block: 1 } as const;

/** The usual well's mass for each square cell of the world. In a universe that is a large galaxy's well. */
const WELL_MASS_PER_CELL = 0.025;

/** Where there is no star to go by. A stroke then weighs about a tenth of the usual well. */
const STAR_MASS = 0.02;

/** In the reach: painted stars this near a well circle it. */
const ORBIT_WITHIN = 2;

const MATTER: Kind[] = ["star", "gas", "diffuse"];

export function emptyField(halowell: Halowell): World {
  const world = halowell.world(FIELD);
  world.setRules(true);
  return world;
}

export function dropWell(world: World, at: Place, size: number): bigint {
  const [width, height] = world.info().size;
  return world.addArrays({ positions: at, kind: "well", masses: size * WELL_MASS_PER_CELL * width * height });
}

/** Painted stars weigh what the world's own do. */
export function starMassOf(halowell: Halowell, world: World): number {
  const row = world.read("kinds").findIndex((kind) => MATTER.includes(halowell.kinds[kind] ?? "dark"));
  const mass = world.read("masses")[row] ?? 0;
  return mass > 0 ? mass : STAR_MASS;
}

function segmentsOf(points: Place[]): { from: Place; to: Place; length: number }[] {
  return points.slice(1).map((to, i) => {
    const from = points[i] ?? to;
    return { from, to, length: Math.hypot(to[0] - from[0], to[1] - from[1]) };
  });
}

/** The stars are shared among the stroke's segments by their lengths, or equally if it has not moved. */
export function paint(world: World, { points, radius }: Stroke, count: number, mass: number): void {
  const segments = segmentsOf(points);
  const whole = segments.reduce((sum, { length }) => sum + length, 0);
  const orbitWithin = ORBIT_WITHIN * world.index.summary().reach;
  for (const { from, to, length } of segments) {
    const share = Math.round(count * (whole > 0 ? length / whole : 1 / segments.length));
    if (share > 0) world.paint({ from, to, radius, count: share, mass, orbitWithin });
  }
}

/** It looks every half radius along the stroke, and removes once, since a removal makes the next search start anew. */
export function erase(world: World, { points, radius }: Stroke): void {
  const found = new Set<bigint>();
  for (const { from, to, length } of segmentsOf(points)) {
    const parts = Math.ceil((2 * length) / radius);
    for (let i = 0; i <= parts; i++) {
      const part = i / Math.max(parts, 1);
      const centre: Place = [from[0] + part * (to[0] - from[0]), from[1] + part * (to[1] - from[1])];
      for (const id of world.within(centre, radius, MATTER)) found.add(id);
    }
  }
  if (found.size > 0) world.remove(found);
}
