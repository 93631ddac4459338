/** Asking what is where. */
import { checkNumber, checkWhole } from "../errors.js";
import type { Kinds, Neighbour } from "../types/game.js";
import type { Handle } from "../core/handle.js";
import type { Point } from "../types/common.js";

function bitsOf({ core }: Handle, kinds: Kinds = core.kinds): number {
  return core.kindBits("kinds", typeof kinds === "string" ? [kinds] : kinds);
}

export function findWithin(world: Handle, centre: Point, radius: number, kinds?: Kinds): BigUint64Array {
  const [reach, bits] = [checkNumber("the radius", radius), bitsOf(world, kinds)];
  return world.core.findIds(world.place(centre), (at, ids, error) =>
    world.core.calls._hw_world_within(world.pointer, at, reach, bits, ids, error),
  );
}

export function findInRectangle(world: Handle, low: Point, high: Point, kinds?: Kinds): BigUint64Array {
  const { core } = world;
  const bits = bitsOf(world, kinds);
  return core.lendCopy(world.place(high), (to) =>
    core.findIds(world.place(low), (from, ids, error) =>
      core.calls._hw_world_within_rectangle(world.pointer, from, to, bits, ids, error),
    ),
  );
}

export function findNearest(
  world: Handle,
  point: Point,
  kinds: Kinds | undefined,
  most: number,
): Neighbour[] {
  const { core } = world;
  const bits = bitsOf(world, kinds);
  const room = Math.min(checkWhole("count", most, 0, Number.MAX_SAFE_INTEGER), world.describe().count);
  return core.lendCopy(world.place(point), (at) =>
    core.lend(room * core.records.neighbour.size, (into) =>
      core.records.neighbour.readList(
        into,
        core.attemptForWord((count, error) =>
          core.calls._hw_world_nearest(world.pointer, at, bits, room, into, count, error),
        ),
      ),
    ),
  );
}
