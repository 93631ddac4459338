import assert from "node:assert/strict";
import test from "node:test";

import { load } from "../dist/node.js";
import { clumpyParticles, distance } from "./support.js";

const halowell = await load();
const SIZE = [128, 64];

function kept(t, world) {
  t.after(() => world.free());
  return world;
}

const field = (t) => kept(t, halowell.world({ size: SIZE, block: 1 }));
const universe = (t, options) => kept(t, halowell.universe({ preset: "phone", stars: 3000, ...options }));

function run(world, frames) {
  for (let frame = 0; frame < frames; frame++) world.step(1 / 60);
}

function assertNear(got, expected, margin = 1e-3) {
  expected.forEach((value, i) => assert.ok(Math.abs(got[i] - value) <= margin, `${got} is not ${expected}`));
}

test("velocities, impulses and targets take one id or many, and one vector or one for each", (t) => {
  const world = field(t);
  world.addArrays({ positions: [1, 1, 40, 40, 80, 9], masses: [2e-6, 4e-6, 0] });
  world.setVelocities([0, 1], [3, 0]);
  world.applyImpulses(BigUint64Array.of(0n, 1n), [2e-6, 0, 0, 8e-6]);
  world.addVelocities(2, [0, -1]);
  assertNear(world.getVelocities([0, 1, 2]), [4, 0, 3, 2, 0, -1]);
  assert.throws(() => world.setVelocities([0, 1], [1, 2, 3]), /length of the velocities/);
  assert.throws(() => world.setVelocities(0, [1, "2"]), /must be a number/);
  assert.throws(() => world.applyImpulses([0, 2], [1, 1]), /id 2 has no mass/);

  world.carry(0, [1]);
  world.steer(0, world.get(2)[0].position, 0.5);
  run(world, 40);
  assertNear(world.get(0)[0].position, [80, 9]);
  assert.equal(world.get(0)[0].kinematic, true);
  assertNear(world.getVelocities(1), [-1, 2]);
});

test("a star that is thrown in a universe goes at its speed, along its path", (t) => {
  const world = universe(t);
  while (world.info().a < 0.5) world.advance();
  const id = world.addArrays({ positions: [5, 5], kind: "gas" });
  world.setVelocities(id, [20, 0]);
  assertNear([world.get(id)[0].velocity[0] * world.info().velocityScale], [20]);
  const path = world.path({ id, seconds: 1 });
  assert.equal(path.length, 120);
  assertNear(
    world.path({ position: [5, 5], velocity: [20, 0], seconds: 1, interval: 0.5 }).subarray(2),
    [...path.subarray(-2)],
    0.1,
  );
  run(world, 60);
  assertNear(world.get(id)[0].position, [...path.subarray(-2)], 0.1);
  assertNear(world.get(id)[0].position, [24.5, 5], 0.5);
  assert.throws(() => world.path({ velocity: [1, 1] }), /an id or a position/);
  assert.throws(() => world.path({ id, interval: 0 }), /interval/);
});

test("searches agree with a brute force", (t) => {
  const world = field(t);
  const particles = clumpyParticles(3, SIZE, 12, 2000);
  world.add(particles);
  const point = particles[0].position;
  const away = ({ position }) => distance(position, point, SIZE);
  const idsOf = (list) => list.map(({ id }) => id);
  assert.deepEqual([...world.within(point, 7.3)], idsOf(particles.filter((one) => away(one) <= 7.3)));
  const inside = particles.filter(
    ({ kind, position: [x, y] }) => kind === "star" && (x <= 50 || x >= 118) && y <= 40,
  );
  assert.deepEqual([...world.withinRectangle([-10, 0], [50, 40], "star")], idsOf(inside));
  const wells = particles.filter(({ kind }) => kind !== "star").sort((one, other) => away(one) - away(other));
  assert.deepEqual(idsOf(world.nearest(point, ["site", "well"], 99)), idsOf(wells));
  assert.deepEqual(world.nearest(point), [{ id: particles[0].id, distance: 0 }]);
  assert.deepEqual([world.has(particles[5].id), world.has(5)], [true, false]);
  assert.throws(() => world.within(point, 1, "planet"), /must be one of star/);
});

test("a field's rules are off until they are set, and tell of all that they remove", (t) => {
  const world = field(t);
  world.add([{ id: 0, kind: "well", mass: 1000, position: [9, 9], kinematic: true }]);
  const positions = Array.from({ length: 40 }, (_, i) => 9 + Math.sin(i) / 2);
  const exempt = Array.from({ length: 20 }, (_, i) => (i < 5 ? ["feeding"] : []));
  world.addArrays({ positions, masses: 0.01, exempt, userData: 7 });
  assert.equal(world.rules().feeding, 0);
  world.setRules({ feeding: 18 });
  world.setRules({ tickSeconds: 0.05 });
  run(world, 60);
  assert.deepEqual([...world.read("ids")], [0n, 1n, 2n, 3n, 4n, 5n]);
  const eaten = world.events().filter(({ kind }) => kind === "eaten");
  assert.deepEqual(
    eaten.map(({ otherUserData }) => otherUserData),
    Array(15).fill(7n),
  );
  world.clearEvents();
  assert.deepEqual(world.events(), []);
  world.setRules(true);
  assert.equal(kept(t, halowell.restore(world.save())).rules().merging, 1);
  world.setRules(false);
  assert.equal(world.rules().merging, 0);
  assert.throws(() => world.setRules({ eating: 1 }), /no field "eating"/);
});

test("arrays add every field", (t) => {
  const [world, twin] = [field(t), field(t)];
  const particles = [
    {
      id: 9n,
      kind: "well",
      position: [1, 2],
      velocity: [3, 4],
      mass: 5,
      softening: 2,
      feeding: 0.5,
      pinned: true,
      kinematic: false,
      userData: 2n ** 63n,
      exempt: ["birth"],
    },
    {
      id: 4n,
      kind: "gas",
      position: [5, 6],
      velocity: [7, 8],
      mass: 0,
      softening: 1,
      feeding: 0,
      pinned: false,
      kinematic: true,
      userData: 1n,
      exempt: [],
    },
  ];
  twin.add(particles);
  const all = (name) => particles.map((particle) => particle[name]);
  const first = world.addArrays({
    ids: all("id"),
    kinds: all("kind"),
    positions: all("position").flat(),
    velocities: all("velocity").flat(),
    masses: all("mass"),
    softenings: all("softening"),
    feedings: all("feeding"),
    pinned: all("pinned"),
    kinematic: Uint8Array.of(0, 1),
    userData: all("userData"),
    exempt: all("exempt"),
  });
  assert.equal(first, 9n);
  assert.deepEqual(world.save(), twin.save());
  assert.deepEqual([...world.read("userData")], all("userData"));
  for (const bad of [
    { kinds: [9] },
    { pinned: [2] },
    { ids: [-1] },
    { userData: [1, 2] },
    { exempt: "birth" },
  ])
    assert.throws(() => world.addArrays({ positions: [1, 1], ...bad }), { code: "bad_input" });
});

function assertSameAsObjects(arrays, objects) {
  assert.ok(objects.length > 50);
  for (const [name, column] of Object.entries(arrays)) {
    const words = halowell.names[name];
    const values = objects.flatMap((object) =>
      typeof object[name] === "boolean" ? Number(object[name]) : object[name],
    );
    assert.deepEqual(words ? [...column].map((place) => words[place]) : [...column], values, name);
  }
  assert.deepEqual(Object.keys(arrays), Object.keys(objects[0]));
}

test("the catalogue and the marks come as typed arrays, whose memory is used again", (t) => {
  const world = universe(t);
  world.index.refresh();
  const [early, scene] = [world.index.arrays(), world.stage.build()];
  while (world.info().a < 0.7) world.advance();
  world.index.refresh();
  const late = world.index.arrays(early);
  assertSameAsObjects(late, world.index.galaxies());
  assert.equal(late.position.buffer, early.position.buffer);
  const { markArrays, marks } = world.stage.build("density", scene);
  assertSameAsObjects(markArrays, marks);
  assert.deepEqual(marks[0], world.stage.pick(marks[0].position.slice(0, 2), 0.01));
});

test("a universe may be oblong and endless, and its notices are not given again after a load", (t) => {
  const world = universe(t, { size: [48, 16], stars: undefined, endless: true, lifetime: 1 });
  assert.deepEqual([world.info().size, world.info().counts.diffuse], [[48, 16, 0], 8 * 48 * 16]);
  run(world, 40);
  const loaded = kept(t, halowell.restore(world.save()));
  world.clearEvents();
  assert.deepEqual([world.stage.notices(), loaded.stage.notices()], [["half grown"], []]);
  run(loaded, 30);
  assert.deepEqual(loaded.stage.notices(), ["the web stands"]);
  assert.equal(loaded.info().a, 1);
  loaded.setEndless(false);
  const positions = loaded.read("positions");
  run(loaded, 1);
  assert.deepEqual(loaded.read("positions"), positions);
});

test("a world is freed by Symbol.dispose", () => {
  const world = halowell.world({ size: SIZE });
  world[Symbol.dispose]();
  assert.throws(() => world.info(), /has been freed/);
});

test("a stroke is painted round a well, and displaced", () => {
  const world = halowell.world({ size: [64, 64] });
  world.add([{ id: 9, kind: "well", mass: 400, position: [20, 10] }]);
  const first = world.paint({ from: [19, 20], to: [21, 20], radius: 1, count: 30, mass: 0, orbitWithin: 16 });
  const ids = Array.from({ length: 30 }, (_, i) => first + BigInt(i));
  assert.deepEqual([first, [...world.withinRectangle([18, 19], [22, 21], "star")]], [10n, ids]);
  assert.ok(Math.abs(world.getVelocities(first)[0] / -Math.sqrt(400 / 10) - 1) < 0.15);
  world.displace(ids, [0, 50]);
  assert.deepEqual([...world.withinRectangle([18, 5], [22, 7])], ids);
  assert.throws(() => world.paint({ to: [1, 1] }), /a list of 2 or 3 numbers/);
  world.free();
});
