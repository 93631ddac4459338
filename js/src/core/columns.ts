/** A list of C structs as a typed array for each field, which is far quicker than an object for each. */
import { LAYOUTS, type Pointer, type Structs } from "../../modules/binding.js";
import type { Heap } from "./heap.js";

const ARRAY_TYPES = {
  f64: Float64Array,
  f32: Float32Array,
  i32: Int32Array,
  id: BigUint64Array,
  u64: Float64Array,
  bool: Uint8Array,
  enum: Uint8Array,
};

type Family = keyof typeof ARRAY_TYPES;
type Column = InstanceType<(typeof ARRAY_TYPES)[Family]>;
type Columns = Record<string, Column | undefined>;

const WORD = 4;

/** The start of `reuse` if its memory has room, or else a new array. */
function arrayOf<T extends ArrayBufferView>(
  Type: { new (buffer: ArrayBuffer, offset: number, length: number): T; BYTES_PER_ELEMENT: number },
  length: number,
  reuse: unknown,
): T {
  const bytes = length * Type.BYTES_PER_ELEMENT;
  const fits = reuse instanceof Type && reuse.byteOffset === 0 && reuse.buffer.byteLength >= bytes;
  return new Type(fits ? (reuse.buffer as ArrayBuffer) : new ArrayBuffer(bytes), 0, length);
}

/** Copies `width` words from every `stride`. */
function gather(from: Uint32Array, first: number, stride: number, width: number, into: Column): void {
  const to = new Uint32Array(into.buffer, 0, into.byteLength / WORD);
  for (let i = 0, at = first; i < to.length; at += stride)
    for (let word = 0; word < width; word++) to[i++] = from[at + word] ?? 0;
}

/** A word is its number in C, and a flag is 0 or 1. */
export function readColumns(
  heap: Heap,
  struct: keyof Structs,
  at: Pointer,
  count: number,
  reuse?: object,
): unknown {
  const { size, fields } = LAYOUTS[struct];
  const bytes = heap.bytes(at, count * size);
  const words = new Uint32Array(bytes.buffer, at, bytes.length / WORD);
  const stride = size / WORD;
  const columns: Columns = {};
  for (const [name, offset, codec, length] of fields) {
    const [family, width] = [codec.split(" ")[0] as Family, Math.max(length, 1)];
    const into = arrayOf<Column>(ARRAY_TYPES[family], count * width, (reuse as Columns | undefined)?.[name]);
    if (into instanceof Uint8Array) for (let i = 0; i < count; i++) into[i] = bytes[i * size + offset] ?? 0;
    // A count of particles never needs its high word.
    else if (family === "u64")
      for (let i = 0; i < count; i++) into[i] = words[i * stride + offset / WORD] ?? 0;
    else gather(words, offset / WORD, stride, (width * into.BYTES_PER_ELEMENT) / WORD, into);
    columns[name] = into;
  }
  return columns;
}
