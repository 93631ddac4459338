/** What loading the core takes. */
import type { Calls } from "../../modules/binding.js";
import { checkKeys, checkNumber, refuse } from "../errors.js";

/** Emscripten's loader. */
export type CreateCore = (options: Record<string, unknown>) => Promise<Calls>;

export interface LoadOptions {
  /** The most memory that the engine may take, in bytes: from 16 MiB to 2 GiB, the default. */
  maxMemory?: number;
  /** Receives what the command line would print as a note, once for each world. The default is `console.warn`. */
  onNote?: (note: string) => void;
}

const PAGE = 1 << 16;
const FIRST_PAGES = 256;
const MOST_PAGES = 1 << 15;

export function checkLoadOptions(options: LoadOptions): Required<LoadOptions> {
  const { maxMemory = Infinity, onNote = (note: string) => console.warn(`halowell: note: ${note}`) } =
    checkKeys(options, ["maxMemory", "onNote"]);
  if (!(checkNumber("maxMemory", maxMemory) >= FIRST_PAGES * PAGE))
    refuse("maxMemory", maxMemory, `at least ${String(FIRST_PAGES * PAGE)} bytes`);
  if (typeof onNote !== "function") refuse("onNote", onNote, "a function");
  return { maxMemory, onNote };
}

export function makeMemory(maxMemory: number, shared: boolean): WebAssembly.Memory {
  const maximum = Math.min(Math.floor(maxMemory / PAGE), MOST_PAGES);
  return new WebAssembly.Memory({ initial: FIRST_PAGES, maximum, shared });
}
