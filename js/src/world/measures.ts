/** Halos, the power spectrum and the mass function of a world. */
import { HW_NOISE_IF_PRESENT, HW_NOISE_KEPT, HW_NOISE_SUBTRACTED } from "../../modules/binding.js";
import { checkKeys, checkPositive, choose, HalowellError } from "../errors.js";
import type { Handle } from "../core/handle.js";
import type * as types from "../types/physical.js";

const SHOT_NOISE = { auto: HW_NOISE_IF_PRESENT, subtract: HW_NOISE_SUBTRACTED, keep: HW_NOISE_KEPT };
const COUNTS_HALOS = { galaxies: false, halos: true };

export function findHalos(world: Handle, options: types.HalosOptions): types.Halos {
  const { core } = world;
  const { calls, records } = core;
  const { bodies = [], ...fields } = checkKeys(options, records.halosDef.names);
  checkPositive(fields, ["link", "linkLength", "volume", "minMembers"]);
  if (fields.link && fields.linkLength)
    throw new HalowellError("bad_usage", "give link in mean spacings or linkLength, not both");
  return records.halosDef.lend({ ...fields, bodies: core.kindBits("bodies", bodies) }, (def) => {
    const found = core.attemptFor(records.halos, (at, error) =>
      calls._hw_halos_find(world.pointer, def, at, error),
    );
    const result = {
      halos: records.halo.readList(found.rows, found.count) as types.Halo[],
      haloOf: core.copyOut(found.haloOf, new Int32Array(world.describe().count)),
      linkLength: found.def.linkLength,
    };
    world.note((notes) => calls._hw_halos_notes(notes, world.pointer, def));
    return result;
  });
}

export function measurePower(world: Handle, options: types.PowerOptions): types.Power {
  const { core } = world;
  const { calls, records } = core;
  const { kinds = [], shotNoise = "auto", ...fields } = checkKeys(options, records.powerDef.names);
  checkPositive(fields, ["mesh"]);
  const asked = {
    ...fields,
    kinds: core.kindBits("kinds", kinds),
    shotNoise: choose("shotNoise", shotNoise, SHOT_NOISE),
  };
  const found = records.powerDef.lend(asked, (def) =>
    core.attemptFor(records.power, (at, error) => calls._hw_power_measure(world.pointer, def, at, error)),
  );
  return {
    bins: records.powerBin.readList(found.rows, found.count),
    shotNoise: found.shotNoise,
    subtracted: found.def.shotNoise === HW_NOISE_SUBTRACTED,
    nyquistK: found.nyquistK,
    mesh: found.def.mesh,
  };
}

export function findMassFunction(world: Handle, options: types.MassFunctionOptions): types.MassFunction {
  const { core } = world;
  const { calls, records } = core;
  const { of = "galaxies", volume } = checkKeys(options, ["of", "volume"]);
  checkPositive(options, ["volume"]);
  return records.massFunctionDef.lend({ ofHalos: choose("of", of, COUNTS_HALOS), volume }, (def) => {
    const found = core.attemptFor(records.massFunction, (at, error) =>
      calls._hw_mass_function_find(world.pointer, def, at, error),
    );
    const bins = records.massBin.readList(found.rows, found.count);
    world.note((notes) => calls._hw_mass_function_notes(notes, world.pointer, def));
    return { bins, volume: found.volume };
  });
}
