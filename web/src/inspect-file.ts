/** Finds out whether a file is a sound saved world, and for which mode, before anything on the screen changes. */
import { thisMachine } from "./device";
import { Engine, EngineError } from "./engine/client";
import type { ModeName } from "./state/settings";

const MEGABYTE = 1e6;

/** A world that runs takes several times its file's size, and WebAssembly has 2 GiB at most. */
const LARGEST_FILE = { bytes: 256 * MEGABYTE, partOfMemory: 1 / 16 };

/** What showing a volume and finding its subhalos take, and the most that a page may ask for. */
const VOLUME = { bytesPerParticle: 400, bytes: 1600 * MEGABYTE, partOfMemory: 1 / 4 };

const megabytes = (bytes: number) => `${Math.ceil(bytes / MEGABYTE).toLocaleString("en")} MB`;

const CONVERT = "“halowell convert SNAPSHOT --out x.halowell” makes one from a snapshot, and can thin it.";

/** It fails with the cause, in words that follow "… was not opened". */
export async function modeFor(file: File): Promise<ModeName> {
  const largest = Math.min(LARGEST_FILE.bytes, LARGEST_FILE.partOfMemory * thisMachine().memory);
  if (file.size > largest)
    throw new Error(
      `it is ${megabytes(file.size)}, and this device opens saved worlds of up to ${megabytes(largest)}. ${CONVERT}`,
    );
  if (file.size === 0) throw new Error("it is empty");
  const bytes = await file
    .arrayBuffer()
    .catch(() => Promise.reject(new Error("the browser could not read it")));
  // WebAssembly never gives memory back, so the trial has a worker of its own.
  const engine = new Engine();
  try {
    const { dimensions, physical, count } = await engine.call("inspect", new Uint8Array(bytes));
    if (dimensions === 2 && !physical) return "play";
    checkParticles(count);
    return "volume";
  } catch (error) {
    if (!(error instanceof EngineError)) throw error;
    throw new Error(causeOf(error), { cause: error });
  } finally {
    engine.close();
  }
}

function checkParticles(count: number): void {
  const room = Math.min(VOLUME.bytes, VOLUME.partOfMemory * thisMachine().memory);
  const most = Number((room / VOLUME.bytesPerParticle).toPrecision(2));
  if (count > most)
    throw new Error(
      `it has ${count.toLocaleString("en")} particles, and this device can show ${most.toLocaleString("en")}. ` +
        `“halowell convert FILE --thin ${String(most)} --out x.halowell” keeps that many.`,
    );
}

function causeOf({ failure, message }: EngineError): string {
  if (failure === "memory") return "it needs more memory than this device gives a page";
  if (failure !== "other") return "the engine could not be loaded";
  return message.includes("not a saved world") ? `it is not a saved world. ${CONVERT}` : message;
}
