/** Cosmological options as the core's structs. */
import type { Pointer, Structs } from "../../modules/binding.js";
import type { Bridge } from "../core/bridge.js";
import { checkKeys, checkList, checkNumber, checkPositive, HalowellError, refuse } from "../errors.js";
import type { CosmosOptions } from "../types/physical.js";
import type { CosmologyOptions } from "../types/common.js";

const DOUBLE_BYTES = Float64Array.BYTES_PER_ELEMENT;

/** Planck's cosmology with those of the options that concern it, and the other options. */
export function splitCosmology<T extends CosmologyOptions>(
  core: Bridge,
  options: T,
  otherKeys: readonly string[],
): [Structs["cosmology"], Omit<T, keyof CosmologyOptions>] {
  const { calls, records } = core;
  const keys = records.cosmologyOptions.names;
  const entries = Object.entries<unknown>(
    checkKeys(options, [...keys, ...otherKeys]) as Record<string, unknown>,
  );
  const given = entries.filter(([key, value]) => keys.includes(key) && value !== undefined);
  const values = Float64Array.from(given, ([key, value]) => checkNumber(key, value));
  const cosmology = core.lendCopy(values, (at) =>
    records.cosmologyOptions.lend(
      Object.fromEntries(given.map(([key], i) => [key, at + i * DOUBLE_BYTES])),
      (pointers) => records.cosmology.from((result) => calls._hw_cosmology_from_options(result, pointers)),
    ),
  );
  const others = Object.fromEntries(entries.filter(([key]) => !keys.includes(key)));
  return [cosmology, others as Omit<T, keyof CosmologyOptions>];
}

function flatten(spectrum: NonNullable<CosmosOptions["spectrum"]>): Float64Array {
  const points = checkList("spectrum", spectrum).map((point) => checkList("a point of the spectrum", point));
  for (const point of points) if (point.length !== 2) refuse("a point of the spectrum", point, "[k, P]");
  return Float64Array.from(points.flat(), (value) => checkNumber("a number of the spectrum", value));
}

/** Lends an hw_cosmos_def. */
export function withCosmosDef<T>(
  core: Bridge,
  options: CosmosOptions,
  threads: number,
  use: (def: Pointer) => T,
): T {
  const { calls, records } = core;
  const keys = records.cosmosDef.namesBut("cosmology", "spectrumCount", "threads");
  const [cosmology, { spectrum, ...fields }] = splitCosmology(core, options, keys);
  checkPositive(fields, ["sigma8", "accuracy"]);
  if (spectrum !== undefined && (fields.spectralIndex ?? fields.omegaBaryon) !== undefined)
    throw new HalowellError(
      "bad_usage",
      "spectralIndex and omegaBaryon do not apply: spectrum gives the shape",
    );
  const table = flatten(spectrum === undefined ? [] : spectrum);
  return core.lendCopy(table, (points) =>
    records.cosmosDef.lend({}, (def) => {
      calls._hw_cosmos_defaults(def);
      records.cosmosDef.write(def, { ...fields, cosmology, threads });
      if (spectrum) records.cosmosDef.write(def, { spectrum: points, spectrumCount: table.length / 2 });
      return use(def);
    }),
  );
}
