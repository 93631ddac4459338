/** The core's memory. Views of it die when it grows, so none is kept across a call. */
import type { Calls, Pointer } from "../../modules/binding.js";
import { HalowellError } from "../errors.js";

const LARGEST_ALLOCATION = 2 ** 31;
const decoder = new TextDecoder();
const encoder = new TextEncoder();

export class Heap {
  constructor(
    readonly calls: Calls,
    readonly memory: WebAssembly.Memory,
  ) {}

  view(): DataView {
    return new DataView(this.memory.buffer);
  }

  bytes(at: Pointer, length?: number): Uint8Array {
    return new Uint8Array(this.memory.buffer, at, length);
  }

  word(at: Pointer): number {
    return this.view().getUint32(at, true);
  }

  text(at: Pointer): string {
    if (!at) return "";
    const bytes = this.bytes(at);
    return decoder.decode(bytes.slice(0, bytes.indexOf(0)));
  }

  allocate(bytes: number): Pointer {
    const at = bytes < LARGEST_ALLOCATION ? this.calls._malloc(Math.max(bytes, 1)) : 0;
    if (!at) throw new HalowellError("no_memory", `out of memory: ${String(bytes)} more bytes were refused`);
    return at;
  }

  /** Lends zeroed memory for the length of a call. */
  lend<T>(bytes: number, use: (at: Pointer) => T): T {
    const at = this.allocate(bytes);
    try {
      this.bytes(at, bytes).fill(0);
      return use(at);
    } finally {
      this.calls._free(at);
    }
  }

  /** Lends a copy of an array. */
  lendCopy<T>(array: ArrayBufferView, use: (at: Pointer) => T): T {
    return this.lend(array.byteLength, (at) => {
      this.bytes(at, array.byteLength).set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
      return use(at);
    });
  }

  /** The same for several, by name. */
  lendCopies<T>(arrays: Record<string, ArrayBufferView>, use: (at: Record<string, Pointer>) => T): T {
    const [first, ...others] = Object.entries(arrays);
    if (!first) return use({});
    return this.lendCopy(first[1], (at) =>
      this.lendCopies(Object.fromEntries(others), (rest) => use({ ...rest, [first[0]]: at })),
    );
  }

  lendText<T>(text: string, use: (at: Pointer) => T): T {
    return this.lendCopy(encoder.encode(`${text}\0`), use);
  }

  copyOut<T extends ArrayBufferView>(at: Pointer, into: T): T {
    new Uint8Array(into.buffer, into.byteOffset, into.byteLength).set(this.bytes(at, into.byteLength));
    return into;
  }
}
