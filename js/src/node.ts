import { readFile } from "node:fs/promises";

import createCore from "../modules/core.js";
import type { LoadOptions } from "./core/loading.js";
import type { Halowell } from "./halowell.js";
import { PLAIN_WASM, start } from "./core/start.js";

export * from "./api.js";

/** Loads the engine. Under Node it has one thread. */
export async function load(options: LoadOptions = {}): Promise<Halowell> {
  return start(createCore, options, 0, { wasmBinary: await readFile(PLAIN_WASM) });
}
