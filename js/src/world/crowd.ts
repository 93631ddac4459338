/** Adding many particles, from an array for each field or with a brush. */
import { HW_STAR, type Pointer } from "../../modules/binding.js";
import type { Bridge } from "../core/bridge.js";
import {
  checkId,
  checkKeys,
  checkLength,
  checkNumbers,
  fillFrom,
  HalowellError,
  placeOf,
  refuse,
} from "../errors.js";
import type { Handle } from "../core/handle.js";
import { bitsOf, namesOf } from "../core/records.js";
import type { Id, Kind, Rule } from "../types/common.js";
import type { Brush } from "../types/game.js";

/** One for each particle, or one for all. */
type Each<T> = ArrayLike<T> | T;

export interface Crowd {
  /** x and y, and z in a volume, for each particle. */
  positions: ArrayLike<number>;
  velocities?: ArrayLike<number>;
  /** By default they follow the highest so far, or start from 0. */
  ids?: ArrayLike<Id>;
  /** Names, or places in `Halowell.kinds`. */
  kinds?: ArrayLike<Kind | number> | Kind;
  masses?: Each<number>;
  /** Lengths. By default the world chooses them. */
  softenings?: Each<number>;
  feedings?: Each<number>;
  /** An array may hold 0 and 1. */
  pinned?: ArrayLike<boolean | number> | boolean;
  kinematic?: ArrayLike<boolean | number> | boolean;
  userData?: Each<Id>;
  /** One list for all, or a list for each. */
  exempt?: readonly Rule[] | readonly (readonly Rule[])[];
  /** Other names for `kinds` and `softenings`. */
  kind?: Crowd["kinds"];
  softening?: Crowd["softenings"];
}

type Packer = (name: string, values: ArrayLike<unknown>, core: Bridge) => ArrayBufferView;

const packIds: Packer = (name, values) =>
  values instanceof BigUint64Array
    ? values
    : fillFrom(new BigUint64Array(values.length), (i) => checkId(name, values[i]));

const packFlags: Packer = (name, values) =>
  fillFrom(new Uint8Array(values.length), (i) => {
    const flag = values[i];
    return typeof flag === "boolean" || flag === 0 || flag === 1
      ? Number(flag)
      : refuse(name, flag, "true or false");
  });

const packKinds: Packer = (name, values, { kinds }) => {
  const itemName = `one of ${name}`;
  return fillFrom(new Uint8Array(values.length), (i) => {
    const kind = values[i];
    return typeof kind === "number" && kind in kinds ? kind : placeOf(itemName, kind, kinds);
  });
};

const packRules: Packer = (name, values, core) => {
  const rules = namesOf(core, "rule");
  return Uint32Array.from(values, (list) => bitsOf(name, list, rules));
};

/** By hw_batch's names. `model` is the field of a particle that takes a value for all. */
const FIELDS: Record<string, { pack: Packer; model?: string; isVector?: boolean }> = {
  positions: { pack: checkNumbers, isVector: true },
  velocities: { pack: checkNumbers, isVector: true },
  ids: { pack: packIds },
  kinds: { pack: packKinds, model: "kind" },
  masses: { pack: checkNumbers, model: "mass" },
  softenings: { pack: checkNumbers, model: "softening" },
  feedings: { pack: checkNumbers, model: "feeding" },
  pinned: { pack: packFlags, model: "pinned" },
  kinematic: { pack: packFlags, model: "kinematic" },
  userData: { pack: packIds, model: "userData" },
  exempt: { pack: packRules, model: "exempt" },
};

function isForAll(name: string, value: unknown): boolean {
  return name === "exempt" ? !Array.isArray((value as unknown[] | null)?.[0]) : typeof value !== "object";
}

function attemptForId(core: Bridge, call: (id: Pointer, error: Pointer) => number): bigint {
  return core.lend(BigUint64Array.BYTES_PER_ELEMENT, (id) => {
    core.attempt((error) => call(id, error));
    return core.view().getBigUint64(id, true);
  });
}

export function addCrowd(world: Handle, crowd: Crowd): bigint {
  const { core, dimensions } = world;
  const given: Record<string, unknown> = {
    ...checkKeys(crowd, [...Object.keys(FIELDS), "kind", "softening"]),
  };
  for (const name of ["kind", "softening"]) {
    if (given[name] !== undefined && given[`${name}s`] !== undefined)
      throw new HalowellError("bad_usage", `give ${name} or ${name}s, and not both`);
    given[`${name}s`] ??= given[name];
  }
  const count = Math.floor(checkLength("positions", crowd.positions) / dimensions);
  const model: Record<string, unknown> = core.records.particle.from((at) =>
    core.calls._hw_particle_defaults(at, HW_STAR),
  );
  const arrays: Record<string, ArrayBufferView> = {};
  for (const [name, field] of Object.entries(FIELDS)) {
    const value = given[name];
    if (value === undefined) continue;
    if (field.model && isForAll(name, value)) {
      model[field.model] = value;
      continue;
    }
    const [length, wanted] = [checkLength(name, value), field.isVector ? count * dimensions : count];
    if (length !== wanted) refuse(`the length of ${name}`, length, String(wanted));
    arrays[name] = field.pack(name, value as ArrayLike<unknown>, core);
  }
  return core.lendCopies(arrays, (pointers) =>
    core.records.batch.lend({ count, model, ...pointers }, (batch) =>
      attemptForId(core, (firstId, error) =>
        core.calls._hw_world_add_arrays(world.pointer, batch, firstId, error),
      ),
    ),
  );
}

export function paint(world: Handle, brush: Brush): bigint {
  const { core } = world;
  const { from, to = from, ...fields } = checkKeys(brush, core.records.brush.names);
  return core.records.brush.lend({}, (def) => {
    core.calls._hw_brush_defaults(def);
    core.records.brush.write(def, { ...fields, from: world.place(from), to: world.place(to) });
    return attemptForId(core, (firstId, error) =>
      core.calls._hw_world_paint(world.pointer, def, firstId, error),
    );
  });
}
