/** What the tools do to a world, in amounts that suit it. */
import { type Halowell, type Kind, Role, SPRITE_BYTES, type World } from "halowell";

import { across, lerp } from "../../view/torus";
import type { Place, Stroke } from "./messages";

const FIELD = { size: [128, 128], block: 1 } as const;

/** The usual well's mass for each square cell of the world. In a universe that is a large galaxy's well. */
const WELL_MASS_PER_CELL = 0.025;

/** Where there is no star to go by. A stroke then weighs about a tenth of the usual well. */
const STAR_MASS = 0.02;

/** In the reach: painted stars this near a well circle it. */
const ORBIT_WITHIN = 2;

const MATTER: Kind[] = ["star", "gas", "diffuse"];
const MOVED: number[] = [Role.inGalaxy, Role.inStream, Role.inTail];

/** The last scene's sprites, and the id of each. */
export interface Drawn {
  sprites: Uint8Array;
  ids: BigUint64Array;
}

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

/** Points every half radius along the stroke. */
function dabsOf({ points, radius }: Stroke): Place[] {
  return segmentsOf(points).flatMap(({ from, to, length }) => {
    const parts = Math.max(Math.ceil((2 * length) / radius), 1);
    return Array.from({ length: parts + 1 }, (_, i): Place => [
      lerp(from[0], to[0], i / parts),
      lerp(from[1], to[1], i / parts),
    ]);
  });
}

/** A scene moves many of a galaxy's stars into its shape, its streams and its tails. These are the ones drawn under the dabs. */
function drawnUnder(world: World, { sprites, ids }: Drawn, dabs: Place[], radius: number): bigint[] {
  const [width, height] = world.info().size;
  const floats = new Float32Array(sprites.buffer);
  const found: bigint[] = [];
  for (let row = 0; row < ids.length; row++) {
    if (!MOVED.includes(sprites[(row + 1) * SPRITE_BYTES - 1] ?? Role.hidden)) continue;
    const first = (row * SPRITE_BYTES) / Float32Array.BYTES_PER_ELEMENT;
    const [x, y] = [floats[first] ?? 0, floats[first + 1] ?? 0];
    if (dabs.some((dab) => across(dab[0], x, width) ** 2 + across(dab[1], y, height) ** 2 < radius ** 2))
      found.push(ids[row] ?? 0n);
  }
  return found.filter((id) => world.has(id));
}

/** It removes what is under the brush, and what is seen there. It removes once, since a removal makes the next search start anew. */
export function erase(world: World, stroke: Stroke, drawn: Drawn | undefined): void {
  const dabs = dabsOf(stroke);
  const found = new Set(drawn && drawnUnder(world, drawn, dabs, stroke.radius));
  for (const dab of dabs) for (const id of world.within(dab, stroke.radius, MATTER)) found.add(id);
  if (found.size > 0) world.remove(found);
}
