import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export function temporaryFolder(test) {
  const folder = mkdtempSync(join(tmpdir(), "halowell-"));
  test.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Seeded numbers from 0 to 1. */
export function randomFrom(seed) {
  let state = seed;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** Sites and wells, then stars in clumps round them. Positions are exact in a side that is a power of two. */
export function clumpyParticles(seed, size, wells, stars) {
  const random = randomFrom(seed);
  const round = (value, side) => (Math.round(1024 * (value + side)) / 1024) % side;
  const particles = [];
  for (let row = 0; row < wells + stars; row++) {
    const centre = particles[Math.floor(wells * random() ** 2)];
    particles.push({
      id: 2n ** 60n + BigInt(row),
      kind: row >= wells ? "star" : row % 3 ? "site" : "well",
      mass: row < wells ? Math.ceil(200 * random() ** 4) : 1,
      position: size.map((side, axis) =>
        round(row < wells ? side * random() : centre.position[axis] + 30 * (random() - 0.5) ** 3 * 4, side),
      ),
    });
  }
  return particles;
}

export function distance(first, second, size) {
  return Math.hypot(
    ...size.map((side, axis) =>
      Math.min(Math.abs(first[axis] - second[axis]), side - Math.abs(first[axis] - second[axis])),
    ),
  );
}

/** Rows of cells, with numbers as numbers, since two writers may spell one differently. */
export function cellsOf(csv) {
  return csv
    .trimEnd()
    .split("\n")
    .map((line) =>
      line.split(",").map((cell) => (/^-?\d/.test(cell) && !/^\d{16,}$/.test(cell) ? Number(cell) : cell)),
    );
}

/** In a box of 64 kpc: a halo on its face with a fast satellite in it, a small halo, and a thin field. */
export function hostWithSatellite(halowell) {
  const random = randomFrom(4);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const world = halowell.world({ size: [64, 64, 64], units: "kpc,1e10Msun,km/s" });
  const parts = [
    { count: 1200, centre: [0, 32, 32], spread: 1, speed: 0 },
    { count: 150, centre: [1.2, 32, 33], spread: 0.08, speed: 90 },
    { count: 100, centre: [32, 32, 32], spread: 0.3, speed: 0 },
    { count: 300, centre: [32, 32, 32], spread: 200, speed: 0 },
  ];
  for (const { count, centre, spread, speed } of parts) {
    const each = (value) => Array.from({ length: 3 * count }, (_, i) => value(i % 3));
    world.addArrays({
      kind: "dark",
      masses: 1e-3,
      softening: 0.01,
      positions: each((axis) => (centre[axis] + spread * normal() + 6400) % 64),
      velocities: each((axis) => 25 * normal() + (axis === 1 ? speed : 0)),
    });
  }
  return world;
}
