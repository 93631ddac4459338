/** The core with threads, for a worker of a cross-origin isolated page. */
import type { CreateCore, LoadOptions } from "./loading.js";
import type { Halowell } from "../halowell.js";
import { start } from "./start.js";

/** These go to a bundler as files, since each thread loads them again. Inlined, the worker would lose its origin. */
const SCRIPT = new URL("../../modules/core-threads.js", import.meta.url).href;
const WASM = new URL("../../modules/core-threads.wasm", import.meta.url).href;
const WORKER = new URL("../../modules/core-threads.worker.js?no-inline", import.meta.url).href;

/** Emscripten's loader waits for ever on a thread whose script fails. This one rejects, and leaves no thread behind. */
function watching(create: CreateCore): CreateCore {
  return async (module) => {
    const loaded = create(module);
    // The loader has made its workers by now, and has put them in the object that it was given.
    const workers = [...((module.PThread as { unusedWorkers: Worker[] } | undefined)?.unusedWorkers ?? [])];
    const watch = new AbortController();
    const failed = new Promise<never>((_, reject) => {
      const fail = (event: Event) => {
        event.preventDefault();
        event.stopImmediatePropagation();
        reject(new Error("a thread did not start"));
      };
      for (const worker of workers) worker.addEventListener("error", fail, { signal: watch.signal });
    });
    try {
      const calls = await Promise.race([loaded, failed]);
      watch.abort();
      return calls;
    } catch (error) {
      for (const worker of workers) worker.terminate();
      throw error;
    }
  };
}

export async function startWithThreads(options: LoadOptions, helpers: number): Promise<Halowell> {
  const script = (await import(/* @vite-ignore */ /* webpackIgnore: true */ SCRIPT)) as {
    default: CreateCore;
  };
  return start(watching(script.default), options, helpers, {
    mainScriptUrlOrBlob: SCRIPT,
    locateFile: (name: string) => (name.endsWith(".wasm") ? WASM : WORKER),
  });
}
