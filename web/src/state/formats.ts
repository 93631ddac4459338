/** How the values of settings are spelt, in the address and in the controls. */

export interface Format<T> {
  /** Completes "It is not …". */
  rule: string;
  /** Gives nothing for a text that breaks the rule. It must accept `String(value)`. */
  parse(text: string): T | undefined;
}

/** Short enough to be read out. */
export const randomSeed = () => BigInt(Math.floor(1e6 * Math.random()));

export const LARGEST_ID = 2n ** 64n - 1n;

export function bigWhole(least: bigint, most: bigint): Format<bigint> {
  return {
    rule: `a whole number from ${least.toLocaleString("en")} to ${most.toLocaleString("en")}`,
    parse(text) {
      if (!/^(\d{1,20}|\d{1,3}(,\d{3}){1,6})$/.test(text.trim())) return undefined;
      const value = BigInt(text.replaceAll(",", ""));
      return value >= least && value <= most ? value : undefined;
    },
  };
}

export function whole(least: number, most: number): Format<number> {
  const big = bigWhole(BigInt(least), BigInt(most));
  return {
    rule: big.rule,
    parse: (text) => (big.parse(text) === undefined ? undefined : Number(big.parse(text))),
  };
}

export function decimal(least: number, most: number): Format<number> {
  return {
    rule: `a number from ${String(least)} to ${String(most)}`,
    parse: (text) =>
      /^-?[\d.]+$/.test(text) && Number(text) >= least && Number(text) <= most ? Number(text) : undefined,
  };
}

export function oneOf<const T extends string | number>(...choices: T[]): Format<T> {
  return {
    rule: new Intl.ListFormat("en-GB", { type: "disjunction" }).format(choices.map(String)),
    parse: (text) => choices.find((choice) => String(choice) === text),
  };
}

const FLAGS = new Map([
  ["true", true],
  ["1", true],
  ["false", false],
  ["0", false],
]);

export const FLAG: Format<boolean> = { rule: "true or false", parse: (text) => FLAGS.get(text) };
