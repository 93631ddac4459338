/** Moving particles by hand, in cells a second. */
import type { Pointer } from "../../modules/binding.js";
import { checkId, checkIds, checkKeys, checkNumber, checkNumbers, fillFrom, refuse } from "../errors.js";
import type { Ids, PathOptions, Vectors } from "../types/game.js";
import type { Handle } from "../core/handle.js";
import type { Id, Point } from "../types/common.js";

const MOST_POINTS = 1e6;

function vectorsFor({ dimensions }: Handle, name: string, values: Vectors, count: number): Float64Array {
  const given = checkNumbers(name, values);
  // A position that has been read from a sheet has a z of 0.
  const isOne = given.length === dimensions || (given.length === 3 && given[2] === 0);
  if (isOne) return fillFrom(new Float64Array(count * dimensions), (i) => given[i % dimensions] ?? 0);
  if (given.length === count * dimensions) return given;
  return refuse(`the length of ${name}`, given.length, `${String(dimensions)} for each id, or for all`);
}

export function push(
  world: Handle,
  call: "_hw_world_set_velocities" | "_hw_world_add_velocities" | "_hw_world_apply_impulses",
  ids: Ids,
  name: string,
  values: Vectors,
): void {
  const { core } = world;
  const list = checkIds(ids);
  core.lendCopy(list, (at) =>
    core.lendCopy(vectorsFor(world, name, values, list.length), (vectors) =>
      core.attempt((error) => core.calls[call](world.pointer, at, list.length, vectors, error)),
    ),
  );
}

function readVectors(
  world: Handle,
  count: number,
  fill: (at: Pointer, error: Pointer) => number,
): Float64Array {
  const { core } = world;
  const found = new Float64Array(count * world.dimensions);
  return core.lend(found.byteLength, (at) => {
    core.attempt((error) => fill(at, error));
    return core.copyOut(at, found);
  });
}

export function getVelocities(world: Handle, ids: Ids): Float64Array {
  const list = checkIds(ids);
  return world.core.lendCopy(list, (at) =>
    readVectors(world, list.length, (into, error) =>
      world.core.calls._hw_world_get_velocities(world.pointer, at, list.length, into, error),
    ),
  );
}

export function steer(world: Handle, ids: Ids, targets: Vectors, seconds: number): void {
  const { core, dimensions } = world;
  const list = checkIds(ids);
  const positions = vectorsFor(world, "the targets", targets, list.length);
  const { target } = core.records;
  core.lend(list.length * target.size, (at) => {
    list.forEach((id, i) => {
      const position = positions.subarray(i * dimensions, (i + 1) * dimensions);
      target.write(at + i * target.size, { id, position, seconds });
    });
    core.attempt((error) => core.calls._hw_world_steer(world.pointer, at, list.length, error));
  });
}

export function carry(world: Handle, carrier: Id, passengers: Ids): void {
  const { core } = world;
  const [id, list] = [checkId("the carrier", carrier), checkIds(passengers)];
  core.lendCopy(list, (at) =>
    core.attempt((error) => core.calls._hw_world_carry(world.pointer, id, at, list.length, error)),
  );
}

export function displace(world: Handle, ids: Ids, offset: Point): void {
  const { core } = world;
  const list = checkIds(ids);
  core.lendCopy(list, (at) =>
    core.lendCopy(world.place(offset), (by) =>
      core.attempt((error) => core.calls._hw_world_displace(world.pointer, at, list.length, by, error)),
    ),
  );
}

export function findPath(world: Handle, options: PathOptions): Float64Array {
  const { calls, records } = world.core;
  const fromParticle = "id" in Object(options);
  const keys = [...(fromParticle ? ["id"] : ["position", "kind"]), "velocity", "seconds", "interval"];
  const { seconds = 2, ...fields } = checkKeys(options, keys);
  if ("id" in fields) fields.velocity ??= [...getVelocities(world, fields.id)] as [number, number];
  else if (!("position" in fields)) refuse("the start of the path", "left out", "an id or a position");
  return records.pathDef.lend({}, (def) => {
    calls._hw_path_defaults(def);
    records.pathDef.write(def, { ...fields, fromParticle });
    const { interval } = records.pathDef.read(def);
    // The core refuses any other interval.
    const count = interval > 0 ? Math.round(checkNumber("seconds", seconds) / interval) : 0;
    if (!(count >= 0 && count <= MOST_POINTS))
      refuse("seconds", seconds, `from 0 to ${String(MOST_POINTS)} intervals`);
    return readVectors(world, count, (at, error) =>
      calls._hw_world_path(world.pointer, def, count, at, error),
    );
  });
}
