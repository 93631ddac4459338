/** A worker's side: loads the engine, and answers the page's requests in order. */
import { type Halowell, HalowellError, load } from "halowell";

import type { Failure, Reply, Request } from "./messages";

/** The smallest module with a SIMD type: it declares a function that returns one. */
const SIMD_PROBE = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, 1, 5, 1, 0x60, 0, 1, 0x7b);

type Methods = Record<string, (...args: unknown[]) => unknown>;

function failureOf(error: unknown, hasLoaded: boolean): Failure {
  if (error instanceof HalowellError) return error.code === "no_memory" ? "memory" : "other";
  if (error instanceof RangeError) return "memory";
  if (hasLoaded) return "other";
  // A host's error page fails to compile too, so the error does not tell whether the browser is at fault.
  return typeof WebAssembly !== "undefined" && WebAssembly.validate(SIMD_PROBE) ? "download" : "webassembly";
}

/** @param transfersOf the buffers of a method's result that the page takes over, so that they are not copied */
export function serve<S extends object>(
  make: (halowell: Halowell) => S,
  transfersOf: (method: keyof S, value: unknown) => Transferable[],
): void {
  let loading: Promise<S> | undefined;
  let service: S | undefined;

  async function answer({ method, args }: Request): Promise<void> {
    try {
      service = await (loading ??= load().then(make));
      const value = (service as Methods)[method]?.(...args);
      postMessage({ value } satisfies Reply, { transfer: transfersOf(method as keyof S, value) });
    } catch (error) {
      const message = error instanceof HalowellError ? error.message : String(error);
      postMessage({ failure: failureOf(error, service !== undefined), message } satisfies Reply);
    }
  }

  onmessage = ({ data }: MessageEvent<Request>) => void answer(data);
}
