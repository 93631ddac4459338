/** Saved volumes from the command line, their subhalos, what is drawn of them, and the memory that it takes. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";

import { load, VOLUME_SPRITE_BYTES } from "halowell";

import { distance, hostWithSatellite, randomFrom, temporaryFolder } from "./support.js";

const halowell = await load({ onNote: () => undefined });

function convert(t, input, ...options) {
  const output = join(temporaryFolder(t), "out.halowell");
  execFileSync(process.env.HALOWELL, ["convert", input, "--out", output, ...options], { stdio: "pipe" });
  return readFileSync(output);
}

test("a satellite is found, drawn as its own mark, and picked", (t) => {
  const world = hostWithSatellite(halowell);
  t.after(() => world.free());
  const { subhalos, subhaloOf } = world.subhalos();
  assert.deepEqual(
    subhalos.map(({ halo, parent, central }) => [halo, parent, central]),
    [
      [0, -1, true],
      [0, 0, false],
      [1, -1, true],
    ],
  );
  assert.ok(distance(subhalos[1].position, [1.2, 32, 33], [64, 64, 64]) < 0.1);
  assert.ok(subhaloOf.subarray(1200, 1350).filter((row) => row === 1).length > 135);
  const { bins } = world.massFunction({ of: "subhalos", mass: "dark_mass" });
  assert.equal(bins.at(-1).count, 1);

  const { marks, halos } = world.volume.findMarks();
  assert.equal(halos.length, 2);
  const { sprites, key, side, periodic } = world.volume.build("kind");
  assert.deepEqual([side, periodic, sprites.length], [64, true, 1750 * VOLUME_SPRITE_BYTES]);
  const member = subhaloOf.indexOf(1) * VOLUME_SPRITE_BYTES;
  assert.equal(new DataView(sprites.buffer).getInt32(member + 20, true), 1);
  assert.deepEqual(
    [...sprites.subarray(member + 24, member + 28)],
    [...key.ofKinds.dark, halowell.kinds.indexOf("dark")],
  );

  const toward = (centre) => ({ centre, eye: [0, -1, 0], direction: [0, 1, 0] });
  assert.deepEqual(
    marks.map(({ position }) => world.volume.pick(toward(position))),
    [0, 1, 2],
  );
  assert.equal(world.volume.pick(toward([0.25, 0, 0.25])), undefined);
  assert.throws(() => world.volume.build("galaxy"), /density, speed, halo, kind/);
  assert.throws(() => world.subhalos({ minBound: -1 }), /at least 2/);
});

test("thinning keeps the particles that the command line keeps", (t) => {
  const world = hostWithSatellite(halowell);
  const input = join(temporaryFolder(t), "in.halowell");
  writeFileSync(input, world.save());
  const theirs = halowell.restore(convert(t, input, "--thin", "250", "--seed", "9"));
  world.thin(250, 9);
  assert.deepEqual(world.read("ids"), theirs.read("ids"));
  assert.ok(world.read("masses").every((mass) => Math.abs(mass - 7e-3) < 1e-12));
  world.free();
  theirs.free();
});

/** GADGET-4's box where it is at hand, and otherwise as many particles, with half of them in clumps. */
function snapshotOf64Cubed(t) {
  const data = process.env.HALOWELL_TEST_DATA;
  if (data) return convert(t, join(data, "gadget4_box/z0.hdf5"));
  const random = randomFrom(1);
  const centres = Array.from({ length: 3 * 512 }, () => 100 * random());
  const positions = Float64Array.from({ length: 3 * 64 ** 3 }, (_, i) =>
    i < 1.5 * 64 ** 3 ? 100 * random() : (centres[i % centres.length] + random()) % 100,
  );
  const world = halowell.world({ size: [100, 100, 100], physical: true });
  world.addArrays({ kind: "dark", positions });
  const bytes = world.save();
  world.free();
  return bytes;
}

test("a snapshot of 64^3 particles opens in under 150 MB, with its halos and subhalos", async (t) => {
  const bytes = snapshotOf64Cubed(t);
  const fresh = await load();
  const world = fresh.restore(bytes);
  world.volume.build();
  const { halos } = world.volume.findMarks();
  const { sprites } = world.volume.build();
  assert.ok(halos.length > 500);
  // The page also holds the file, and two frames that it blends, each with a copy on the graphics card.
  const total = fresh.memoryBytes + bytes.length + 4 * sprites.length;
  t.diagnostic(
    `${(fresh.memoryBytes / 1e6).toFixed()} MB in the engine, ${(total / 1e6).toFixed()} MB in all`,
  );
  assert.ok(total < 150e6);
});
