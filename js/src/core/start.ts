import { Bridge } from "./bridge.js";
import { Halowell } from "../halowell.js";
import { checkLoadOptions, type CreateCore, type LoadOptions, makeMemory } from "./loading.js";

export const PLAIN_WASM = new URL("../../modules/core.wasm", import.meta.url);

export async function start(
  create: CreateCore,
  options: LoadOptions,
  helpers: number,
  loader: Record<string, unknown>,
): Promise<Halowell> {
  const { maxMemory, onNote } = checkLoadOptions(options);
  const wasmMemory = makeMemory(maxMemory, helpers > 0);
  return new Halowell(
    new Bridge(await create({ ...loader, wasmMemory, helpers }), wasmMemory, helpers, onNote),
  );
}
