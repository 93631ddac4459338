import createCore from "../modules/core.js";
import type { LoadOptions } from "./core/loading.js";
import type { Halowell } from "./halowell.js";
import { PLAIN_WASM, start } from "./core/start.js";
import { startWithThreads } from "./core/threads.js";

export * from "./api.js";

const MOST_THREADS = 8;

/** Loads the engine. It has threads in a worker of a cross-origin isolated page: a page's own thread may not wait for them. */
export async function load(options: LoadOptions = {}): Promise<Halowell> {
  const helpers =
    crossOriginIsolated && typeof document === "undefined"
      ? Math.min(navigator.hardwareConcurrency, MOST_THREADS) - 1
      : 0;
  const alone = () => start(createCore, options, 0, { locateFile: () => PLAIN_WASM.href });
  // Threads change no result, so it goes on without them if their files or their shared memory are refused.
  return helpers < 1 ? alone() : startWithThreads(options, helpers).catch(alone);
}
