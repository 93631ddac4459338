/** Worlds with no box, and the gravity that a world reports, beside direct sums and Kepler's laws. */
import assert from "node:assert/strict";
import test from "node:test";

import { load } from "halowell";

import { randomFrom } from "./support.js";

const halowell = await load();

/** Newton's law over all pairs, with G = 1, at each of the points. A particle at a point is left out. */
function directSum(positions, masses, dimensions, points = positions) {
  const accelerations = new Float64Array(points.length);
  const potentials = new Float64Array(points.length / dimensions);
  for (let i = 0; i < potentials.length; i++)
    masses.forEach((mass, j) => {
      const offset = Array.from(
        { length: dimensions },
        (_, axis) => positions[j * dimensions + axis] - points[i * dimensions + axis],
      );
      const distance = Math.hypot(...offset);
      if (distance === 0) return;
      potentials[i] -= mass / distance;
      offset.forEach((part, axis) => (accelerations[i * dimensions + axis] += (mass * part) / distance ** 3));
    });
  return { accelerations, potentials };
}

/** The rms of each particle's relative error. */
function errorOf(found, expected, width) {
  assert.equal(found.length, expected.length);
  let sum = 0;
  for (let i = 0; i < found.length; i += width) {
    const wanted = expected.subarray(i, i + width);
    sum += (Math.hypot(...wanted.map((part, k) => found[i + k] - part)) / Math.hypot(...wanted)) ** 2;
  }
  return Math.sqrt((sum * width) / found.length);
}

for (const dimensions of [2, 3])
  test(`an open world of ${dimensions} dimensions has the plain sum's gravity, far from the origin`, () => {
    const random = randomFrom(dimensions);
    const masses = Array.from({ length: 300 }, () => 0.5 + random());
    const positions = Array.from({ length: 300 * dimensions }, () => 20 * random() - 1000);
    const world = halowell.world({ open: true, dimensions });
    // Each kind has a table of its own, so mixed kinds show that results come in the order of adding.
    const kinds = masses.map((_, i) => ["dark", "star", "well"][i % 3]);
    world.addArrays({ positions, masses, kinds, softenings: 0 });
    const { accuracy, size, open } = world.info();
    assert.deepEqual([open, size], [true, [Infinity, Infinity, dimensions === 3 ? Infinity : 0]]);

    const direct = directSum(positions, masses, dimensions);
    assert.ok(errorOf(world.accelerations(), direct.accelerations, dimensions) < accuracy);
    assert.ok(errorOf(world.potentials(), direct.potentials, 1) < accuracy);
    const far = Array.from({ length: 5 * dimensions }, () => 500 * random());
    const atFar = directSum(positions, masses, dimensions, far).accelerations;
    assert.ok(errorOf(world.accelerationAt(far), atFar, dimensions) < accuracy);
    world.free();
  });

test("an eccentric binary in the open comes back after Kepler's period, and so does its saved copy", () => {
  // With a total mass of 4 and a semi-major axis of 1 the period is pi. It starts at the apocentre, with e = 0.5.
  const speed = Math.sqrt((4 * 0.5) / 1.5);
  const world = halowell.world({ open: true });
  world.add([
    { id: 0, mass: 3, position: [-0.375, 0, 0], velocity: [0, 0, -speed / 4] },
    { id: 1, mass: 1, position: [1.125, 0, 0], velocity: [0, 0, (3 * speed) / 4] },
  ]);
  world.run(Math.PI / 2);
  assert.ok(
    Math.abs(world.get(1)[0].position[0] + 0.375) < 0.01,
    "it is at the pericentre, and has not wrapped",
  );
  const copy = halowell.restore(world.save());
  for (const each of [world, copy]) each.run(Math.PI / 2);
  const [x, y, z] = world.get(1)[0].position;
  assert.ok(Math.hypot(x - 1.125, y, z) < 0.01);
  assert.deepEqual(copy.get([0, 1]), world.get([0, 1]));
  world.free();
  copy.free();
});

test("accelerations in a box come from the nearest image, and leave out what was removed", () => {
  const world = halowell.world({ size: [100, 100, 100], physical: true });
  world.add([
    { id: 5, mass: 2, position: [99.5, 50, 50], softening: 0.01 },
    { id: 6, mass: 9, position: [0, 51, 50], softening: 0.01 },
    { id: 7, mass: 3, position: [0.5, 50, 50], softening: 0.01 },
  ]);
  world.remove(6);
  assert.ok(errorOf(world.accelerations(), Float64Array.of(3, 0, 0, -2, 0, 0), 3) < world.info().accuracy);
  world.remove([5, 7]);
  assert.equal(world.accelerations().length, 0);
  world.free();
});

test("an open world takes no size, and a box no dimensions", () => {
  assert.throws(() => halowell.world({ open: true, size: [8, 8] }), /either a size, or open/);
  assert.throws(() => halowell.world({ size: [8, 8], dimensions: 2 }), /either a size, or open/);
  assert.throws(() => halowell.world({ open: true, dimensions: 4 }), /dimensions is 4/);
});
