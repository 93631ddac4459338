/** The worker's side of play, under Node: what happens over many frames, which a browser would draw too slowly. */
import assert from "node:assert/strict";
import test from "node:test";
import { fileURLToPath } from "node:url";

import { load, Role, SPRITE_BYTES } from "halowell";
import { runnerImport } from "vite";

const sourceOf = async (path) =>
  (await runnerImport(fileURLToPath(new URL(`../src/engine/${path}`, import.meta.url)))).module;
const { Session } = await sourceOf("session.ts");
const { History } = await sourceOf("sandbox/history.ts");

const halowell = await load();
const LOOK = { coloring: "galaxy", flagged: [], pick: undefined, why: false, census: true };
const BEGIN = { type: "begin" };

function run(session, seconds) {
  for (let frame = 1; frame < 15 * seconds; frame++) session.play(1 / 15, LOOK);
  return session.play(1 / 15, LOOK);
}

const starsOf = ({ frame }, id) => frame.census.wells.find((well) => well.id === id).bodies;
const placeOf = ({ frame }, id) => frame.marks.find((mark) => mark.id === id).position.slice(0, 2);

/** A well at the middle of a field, with a disc of 300 stars. */
function fieldWithGalaxy() {
  const session = new Session(halowell);
  const points = [
    [64, 64],
    [64, 64],
  ];
  session.act([{ type: "start", from: "field" }, BEGIN, { type: "drop", at: [64, 64], size: 1 }]);
  session.act([
    { type: "release", velocity: [0, 0] },
    BEGIN,
    { type: "paint", points, radius: 6, count: 300 },
  ]);
  return { session, id: 0n, side: 128 };
}

function universeWithGalaxy() {
  const session = new Session(halowell);
  session.begin({ preset: "phone", stars: 4000, block: 2 }, { cores: 1, memory: 2 ** 30 });
  while (session.seek(0.5) !== undefined);
  const { wells } = session.frame(0, LOOK).census;
  session.act([{ type: "start", from: "universe" }]);
  return { session, id: wells.sort((a, b) => b.bodies - a.bodies)[0].id, side: 64 };
}

for (const make of [fieldWithGalaxy, universeWithGalaxy])
  test(`${make.name}: a well keeps its stars through a rough drag and a throw, and is then free`, () => {
    const { session, id, side } = make();
    const start = session.play(0, LOOK);
    const before = halowell.restore(session.save(false).bytes);
    before.index.refresh();
    const own = before
      .within(placeOf(start, id), side / 16, "star")
      .filter((star) => before.index.owner(star)?.id === id);
    assert.ok(own.length > 100);

    const [x, y] = placeOf(start, id);
    session.act([BEGIN, { type: "grab", id }]);
    for (let frame = 1; frame <= 12; frame++) {
      session.act([{ type: "move", to: [x + 2 * frame, y + 6 * (frame % 3)] }]);
      session.play(1 / 30, LOOK);
    }
    session.act([{ type: "release", velocity: [0, 40] }]);
    const thrown = run(session, 0.2);
    const rise = (placeOf(thrown, id)[1] - y + side) % side;
    assert.ok(rise > 5 && rise < 8, `it has flown ${rise} cells`);
    assert.equal(run(session, 3).standing.held, undefined);

    const after = halowell.restore(session.save(false).bytes);
    const [well] = after.get(id);
    assert.equal(well.kinematic, false);
    const near = new Set(after.within(well.position, 1.25 * (side / 16)));
    const left = own.filter((star) => after.has(star));
    const kept = left.filter((star) => near.has(star)).length / left.length;
    assert.ok(left.length > 0.7 * own.length && kept > 0.95, `it kept ${kept} of ${left.length}`);
  });

test("a well that is thrown in a universe flies on, and faster after a harder throw", () => {
  const [gentle, hard] = [8, 80].map((speed) => {
    const { session, id, side } = universeWithGalaxy();
    session.act([BEGIN, { type: "grab", id }, { type: "release", velocity: [speed, 0] }]);
    const free = run(session, 1.5);
    assert.equal(free.standing.held, undefined);
    return ((placeOf(run(session, 2), id)[0] - placeOf(free, id)[0] + side) % side) / 2;
  });
  // They keep a sixth of the throw, up to the side of 64 cells in 12 seconds. Expansion and gravity take a little.
  assert.ok(gentle > 1 && gentle < 1.5 && hard > 4 && hard < 5.5, `${gentle} and ${hard} cells a second`);
});

test("stars go over to a heavier well while it is still being dragged", () => {
  const { session, id } = fieldWithGalaxy();
  session.act([BEGIN, { type: "drop", at: [84, 64], size: 4 }]);
  const apart = session.play(0, LOOK);
  const rival = apart.standing.held;
  assert.deepEqual([starsOf(apart, id), starsOf(apart, rival)], [300, 0]);
  session.act([{ type: "move", to: [73, 64] }]);
  const near = session.play(0, LOOK);
  assert.ok(starsOf(near, rival) > 30);
  assert.equal(starsOf(near, id) + starsOf(near, rival), 300);
  assert.match(near.holding, new RegExp(`^${halowell.label(rival)}: .* of ${starsOf(near, rival)} stars`));
});

test("a star keeps its place in the frames while others are erased and painted, and places are used again", () => {
  const session = new Session(halowell);
  const dab = (type, x, count) => ({ type, points: Array(2).fill([x, 20]), radius: 2, count });
  const shown = () => {
    const { stars } = session.play(0, LOOK).frame;
    const [floats, bytes] = [new Float32Array(stars.buffer), new Uint8Array(stars.buffer)];
    return Array.from({ length: bytes.length / SPRITE_BYTES }, (_, place) =>
      bytes[(place + 1) * SPRITE_BYTES - 1] === Role.hidden ? 0 : floats[(place * SPRITE_BYTES) / 4],
    );
  };
  session.act([{ type: "start", from: "field" }, dab("paint", 10, 3000), dab("paint", 30, 50)]);
  const first = shown();
  session.act([dab("erase", 10)]);
  assert.deepEqual(
    shown(),
    first.map((x) => (x < 20 ? 0 : x)),
  );
  session.act([dab("paint", 50, 7000)]);
  const last = shown();
  assert.deepEqual(last.slice(3000, 3050), first.slice(3000, 3050));
  assert.deepEqual([last.length, last.filter((x) => x > 40).length], [first.length, 7000]);
});

test("a pinned well of an opened world can be moved, and is pinned again", () => {
  const world = halowell.world({ size: [40, 24] });
  world.add([{ id: 7, kind: "well", mass: 50, position: [5, 5], pinned: true }]);
  const session = new Session(halowell);
  session.act([
    { type: "start", from: { bytes: world.save(), unsaved: false } },
    BEGIN,
    { type: "grab", id: 7n },
  ]);
  session.act([
    { type: "move", to: [45, 10] },
    { type: "release", velocity: [30, 0] },
  ]);
  assert.deepEqual(run(session, 0.2).refusals, []);
  const [{ position, pinned, kinematic }] = halowell.restore(session.save(false).bytes).get(7);
  assert.deepEqual([position.map(Math.round), pinned, kinematic], [[5, 10, 0], true, false]);
});

test("a world that cannot be started leaves the player's own as it was", () => {
  const { session } = fieldWithGalaxy();
  const { bytes } = session.save(false);
  session.act([{ type: "start", from: { bytes: bytes.slice(0, 200), unsaved: false } }]);
  assert.match(session.play(0, LOOK).refusals[0], /cut short/);
  assert.deepEqual(session.save(false), { bytes, unsaved: true });
});

test("undo forgets its oldest states past 96 MiB, and keeps the newest whatever its size", () => {
  const history = new History();
  const remember = (version, mebibytes) =>
    history.remember({ version, bytes: { length: mebibytes * 2 ** 20 } });
  const versions = () => history.past.map(({ version }) => version);
  for (let version = 1; version <= 6; version++) remember(version, 30);
  assert.deepEqual(versions(), [4, 5, 6]);
  remember(7, 200);
  assert.deepEqual(versions(), [7]);
});

test("the eraser takes the stars that are drawn under it, wherever they are", () => {
  const { session } = fieldWithGalaxy();
  const dab = (radius) => ({ type: "erase", points: Array(2).fill([64, 64]), radius });
  // With no scene yet, this clears the middle of the stars that are really there.
  session.act([dab(4)]);
  const { stars } = session.play(0, LOOK).standing;
  assert.ok(stars > 50);
  session.act([dab(4)]);
  assert.ok(session.play(0, LOOK).standing.stars < stars - 15);
});
