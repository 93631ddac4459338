/** Halos, subhalos, the power spectrum and the mass function of a world. */
import {
  HW_NOISE_IF_PRESENT,
  HW_NOISE_KEPT,
  HW_NOISE_SUBTRACTED,
  type Structs,
} from "../../modules/binding.js";
import { checkKeys, checkPositive, choose, HalowellError } from "../errors.js";
import type { Handle } from "../core/handle.js";
import type * as types from "../types/physical.js";

const SHOT_NOISE = { auto: HW_NOISE_IF_PRESENT, subtract: HW_NOISE_SUBTRACTED, keep: HW_NOISE_KEPT };
const COUNTED = { galaxies: {}, halos: { ofHalos: true }, subhalos: { ofSubhalos: true } };

/** The fields of an hw_halos_def. */
function linkingOf({ core }: Handle, options: types.HalosOptions): object {
  const { bodies = [], ...fields } = checkKeys(options, core.records.halosDef.names);
  checkPositive(fields, ["link", "linkLength", "volume", "minMembers"]);
  if (fields.link && fields.linkLength)
    throw new HalowellError("bad_usage", "give link in mean spacings or linkLength, not both");
  return { ...fields, bodies: core.kindBits("bodies", bodies) };
}

export function findHalos(world: Handle, options: types.HalosOptions): types.Halos {
  const { core } = world;
  const { calls, records } = core;
  return records.halosDef.lend(linkingOf(world, options), (def) => {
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

/** Without the fields that only a tracker fills. */
export function readSubhalos({ core }: Handle, { rows, count }: Structs["subhalos"]): types.Subhalo[] {
  const { subhalo } = core.records;
  const names = subhalo.namesBut("track", "peakMass", "peakVmax", "birth");
  return subhalo
    .readList(rows, count)
    .map((row): unknown =>
      Object.fromEntries(Object.entries(row).filter(([name]) => names.includes(name))),
    ) as types.Subhalo[];
}

export function findSubhalos(world: Handle, options: types.SubhalosOptions): types.Subhalos {
  const { core } = world;
  const { calls, records } = core;
  const keys = [...records.halosDef.names, ...records.subhalosDef.namesBut("halos")];
  const { softening, minBound, ...linking } = checkKeys(options, keys);
  checkPositive(options, ["softening", "minBound"]);
  return records.subhalosDef.lend({ halos: linkingOf(world, linking), softening, minBound }, (def) => {
    const found = core.attemptFor(records.subhalos, (at, error) =>
      calls._hw_subhalos_find(world.pointer, def, at, error),
    );
    const result = {
      subhalos: readSubhalos(world, found),
      subhaloOf: core.copyOut(found.subhaloOf, new Int32Array(world.describe().count)),
      knee: found.knee,
      dwarfLine: found.dwarfLine,
    };
    world.note((notes) => calls._hw_subhalos_notes(notes, world.pointer, def));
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
  const { of = "galaxies", ...fields } = checkKeys(options, ["of", "volume", "mass"]);
  checkPositive(options, ["volume"]);
  return records.massFunctionDef.lend({ ...choose("of", of, COUNTED), ...fields }, (def) => {
    const found = core.attemptFor(records.massFunction, (at, error) =>
      calls._hw_mass_function_find(world.pointer, def, at, error),
    );
    const bins = records.massBin.readList(found.rows, found.count);
    world.note((notes) => calls._hw_mass_function_notes(notes, world.pointer, def));
    return { bins, volume: found.volume };
  });
}
