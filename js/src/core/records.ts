/** C structs to and from objects, by the layouts that js/generate.js takes from the public headers. */
import { LAYOUTS, NAMERS, type Pointer, type Structs } from "../../modules/binding.js";
import { checkId, checkKeys, checkList, checkNumber, checkWhole, placeOf, refuse } from "../errors.js";
import type { Heap } from "./heap.js";

interface Codec {
  /** Of one item, where a field is a list of them. */
  bytes: number;
  read(view: DataView, at: Pointer): unknown;
  write(view: DataView, at: Pointer, value: unknown, name: string): void;
}

const INT_LIMIT = 2 ** 31;

const NUMBERS: Partial<Record<string, Codec>> = {
  f64: {
    bytes: 8,
    read: (view, at) => view.getFloat64(at, true),
    write: (view, at, value, name) => view.setFloat64(at, checkNumber(name, value), true),
  },
  f32: {
    bytes: 4,
    read: (view, at) => view.getFloat32(at, true),
    write: (view, at, value, name) => view.setFloat32(at, checkNumber(name, value), true),
  },
  i32: {
    bytes: 4,
    read: (view, at) => view.getInt32(at, true),
    write: (view, at, value, name) =>
      view.setInt32(at, checkWhole(name, value, -INT_LIMIT, INT_LIMIT - 1), true),
  },
  u8: {
    bytes: 1,
    read: (view, at) => view.getUint8(at),
    write: (view, at, value, name) => view.setUint8(at, checkWhole(name, value, 0, 0xff)),
  },
  u32: {
    bytes: 4,
    read: (view, at) => view.getUint32(at, true),
    write: (view, at, value, name) => view.setUint32(at, checkWhole(name, value, 0, 2 * INT_LIMIT - 1), true),
  },
  u64: {
    bytes: 8,
    read: (view, at) => view.getUint32(at, true) + 2 * INT_LIMIT * view.getUint32(at + 4, true),
    write: (view, at, value, name) =>
      view.setBigUint64(at, BigInt(checkWhole(name, value, 0, Number.MAX_SAFE_INTEGER)), true),
  },
  id: {
    bytes: 8,
    read: (view, at) => view.getBigUint64(at, true),
    write: (view, at, value, name) => view.setBigUint64(at, checkId(name, value), true),
  },
  bool: {
    bytes: 1,
    read: (view, at) => view.getUint8(at) !== 0,
    write: (view, at, value, name) =>
      view.setUint8(at, typeof value === "boolean" ? Number(value) : refuse(name, value, "true or false")),
  },
};

/** The last item of a list may be left out, as z is in a sheet. */
function listOf(item: Codec, length: number): Codec {
  const { bytes } = item;
  return {
    bytes,
    read(view, at) {
      const list = new Array<unknown>(length);
      for (let i = 0; i < length; i++) list[i] = item.read(view, at + i * bytes);
      return list;
    },
    write(view, at, value, name) {
      const list = value as ArrayLike<unknown> | null;
      if (list?.length !== length && list?.length !== length - 1)
        refuse(name, value, `a list of ${String(length - 1)} or ${String(length)} numbers`);
      for (let i = 0; i < list.length; i++) item.write(view, at + i * bytes, list[i], name);
    },
  };
}

/** An enum's names by number, from the C function that gives them. */
export function namesOf(heap: Heap, name: keyof typeof NAMERS): (string | null)[] {
  const { call, count } = NAMERS[name];
  const pointers = Array.from({ length: count }, (_, value) => heap.calls[call](value));
  return pointers.map((at) => (at ? heap.text(at) : null));
}

/** A list of names as a bit for each. */
export function bitsOf(name: string, list: unknown, names: readonly (string | null)[]): number {
  const items = checkList(name, list as Iterable<unknown>);
  return items.reduce<number>((all, item) => all | (1 << placeOf(`one of ${name}`, item, names)), 0);
}

function codecOf(heap: Heap, codec: string): Codec {
  const plain = NUMBERS[codec];
  if (plain) return plain;
  const [family, typeName] = codec.split(" ");
  if (family === "struct") {
    const type = new RecordType(heap, typeName as keyof Structs);
    return {
      bytes: type.size,
      read: (view, at) => type.read(at, view),
      write: (view, at, value) => type.write(at, value as object, view),
    };
  }
  if (family === "enum") {
    const names = namesOf(heap, typeName as keyof typeof NAMERS);
    return {
      bytes: 4,
      read: (view, at) => names[view.getUint32(at, true)],
      write: (view, at, value, name) => view.setUint32(at, placeOf(name, value, names), true),
    };
  }
  if (family === "set") {
    const names = namesOf(heap, typeName as keyof typeof NAMERS);
    return {
      bytes: 4,
      read(view, at) {
        const bits = view.getUint32(at, true);
        return bits ? names.filter((_, place) => bits & (1 << place)) : [];
      },
      write: (view, at, value, name) => view.setUint32(at, bitsOf(name, value, names), true),
    };
  }
  // Text, which is only ever read: an array of characters, or a pointer to some.
  return {
    bytes: 4,
    read: (view, at) => heap.text(family === "text" ? at : view.getUint32(at, true)),
    write: (_, __, value, name) => refuse(name, value, "left out"),
  };
}

/** A field such as `mesh_cap` is named `meshCap`. */
export class RecordType<T> {
  readonly size: number;
  readonly names: readonly string[];
  private readonly fields: { name: string; offset: number; codec: Codec }[];

  constructor(
    private readonly heap: Heap,
    struct: keyof Structs,
  ) {
    const { size, fields } = LAYOUTS[struct];
    this.size = size;
    this.names = fields.map(([name]) => name);
    this.fields = fields.map(([name, offset, codec, length]) => {
      const item = codecOf(heap, codec);
      return { name, offset, codec: length ? listOf(item, length) : item };
    });
  }

  namesBut(...hidden: (keyof T & string)[]): string[] {
    return this.names.filter((name) => !(hidden as string[]).includes(name));
  }

  read(at: Pointer, view = this.heap.view()): T {
    const record: Record<string, unknown> = {};
    for (const { name, offset, codec } of this.fields) record[name] = codec.read(view, at + offset);
    return record as T;
  }

  readList(at: Pointer, count: number): T[] {
    const view = this.heap.view();
    return Array.from({ length: count }, (_, i) => this.read(at + i * this.size, view));
  }

  /** Fields that are not given keep their values. */
  write(at: Pointer, values: object, view = this.heap.view()): void {
    checkKeys(values, this.names);
    // Each field is asked for by name, since a class's getters are not among its keys.
    for (const { name, offset, codec } of this.fields) {
      const value = (values as Record<string, unknown>)[name];
      if (value !== undefined) codec.write(view, at + offset, value, name);
    }
  }

  /** Reads what a call leaves at the pointer that it is given. */
  from(fill: (at: Pointer) => void): T {
    return this.heap.lend(this.size, (at) => {
      fill(at);
      return this.read(at);
    });
  }

  lend<R>(values: object, use: (at: Pointer) => R): R {
    return this.heap.lend(this.size, (at) => {
      this.write(at, values);
      return use(at);
    });
  }
}

export function recordsOf(heap: Heap): { [Name in keyof Structs]: RecordType<Structs[Name]> } {
  const names = Object.keys(LAYOUTS) as (keyof Structs)[];
  const records = Object.fromEntries(names.map((name) => [name, new RecordType(heap, name)]));
  return records as ReturnType<typeof recordsOf>;
}
