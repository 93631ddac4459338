import type { FAILURES } from "../modules/binding.js";

export type Failure = (typeof FAILURES)[number];

/** Its message names the cause. The call that threw it changed nothing. */
export class HalowellError extends Error {
  override readonly name = "HalowellError";

  constructor(
    readonly code: Failure,
    message: string,
  ) {
    super(message);
  }
}

export function refuse(name: string, value: unknown, wanted: string): never {
  const shown = typeof value === "string" ? JSON.stringify(value) : String(value);
  throw new HalowellError("bad_input", `${name} is ${shown}; it must be ${wanted}`);
}

/** The place of a name in a list, which is its number in C. */
export function placeOf(name: string, value: unknown, names: readonly (string | null)[]): number {
  const place = typeof value === "string" ? names.indexOf(value) : -1;
  return place >= 0 ? place : refuse(name, value, `one of ${names.filter(Boolean).join(", ")}`);
}

/** The value that a name stands for. */
export function choose<T>(name: string, value: unknown, choices: Record<string, T>): T {
  return Object.values(choices)[placeOf(name, value, Object.keys(choices))] as T;
}

/** A misspelt key would otherwise do nothing. */
export function checkKeys<T extends object>(values: T, keys: readonly string[]): T {
  if (typeof values !== "object" || (values as unknown) === null || Array.isArray(values))
    refuse("the argument", values, `an object with some of the fields ${keys.join(", ")}`);
  for (const key in values)
    if (!keys.includes(key))
      throw new HalowellError(
        "bad_usage",
        `there is no field ${JSON.stringify(key)}; there are ${keys.join(", ")}`,
      );
  return values;
}

/** For fields in which the core would take a 0 as asking for the default. */
export function checkPositive<T extends object>(values: T, keys: readonly (keyof T & string)[]): void {
  for (const key of keys) if (values[key] === 0) refuse(key, 0, "positive, or left out");
}

export function checkNumber(name: string, value: unknown): number {
  return typeof value === "number" ? value : refuse(name, value, "a number");
}

/** WebAssembly would wrap or round anything else without a word. */
export function checkWhole(name: string, value: unknown, least: number, most: number): number {
  return Number.isInteger(value) && (value as number) >= least && (value as number) <= most
    ? (value as number)
    : refuse(name, value, `a whole number from ${String(least)} to ${String(most)}`);
}

/** A list from anything that can be gone through, so that one item by itself is refused by name. */
export function checkList<T>(name: string, value: Iterable<T>): T[] {
  return typeof value === "object" && Symbol.iterator in Object(value)
    ? [...value]
    : refuse(name, value, "a list");
}

export function checkLength(name: string, value: unknown): number {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value)
    ? (value as ArrayLike<unknown>).length
    : refuse(name, value, "an array of numbers");
}

/** An array that is already of this type is not copied. */
export function checkNumbers(name: string, value: unknown): Float64Array {
  if (value instanceof Float64Array) return value;
  checkLength(name, value);
  const itemName = `one of ${name}`;
  if (Array.isArray(value)) for (const item of value) checkNumber(itemName, item);
  return new Float64Array(value as ArrayLike<number>);
}

/** As x, y and z. */
export function checkPoint(point: unknown, name = "the point"): Float64Array {
  const list = point as ArrayLike<unknown> | null | undefined;
  if (list?.length !== 2 && list?.length !== 3) refuse(name, point, "a list of 2 or 3 numbers");
  return Float64Array.of(
    checkNumber("x", list[0]),
    checkNumber("y", list[1]),
    checkNumber("z", list[2] ?? 0),
  );
}

export function checkId(name: string, value: unknown): bigint {
  if (typeof value === "bigint" && BigInt.asUintN(64, value) === value) return value;
  if (Number.isSafeInteger(value) && (value as number) >= 0) return BigInt(value as number);
  return refuse(name, value, "a whole number from 0 to 2^64 - 1, and a bigint from 2^53 up");
}

/** A typed array's `from` goes through an iterator, and is ten times slower. */
export function fillFrom<List extends Record<number, unknown> & { length: number }>(
  list: List,
  itemAt: (i: number) => List[number],
): List {
  for (let i = 0; i < list.length; i++) list[i] = itemAt(i);
  return list;
}

/** One id, or a batch of them. */
export function checkIds(ids: unknown): BigUint64Array {
  if (ids instanceof BigUint64Array) return ids;
  const list = typeof ids === "object" ? checkList("the batch of ids", ids as Iterable<unknown>) : [ids];
  return fillFrom(new BigUint64Array(list.length), (i) => checkId("id", list[i]));
}
