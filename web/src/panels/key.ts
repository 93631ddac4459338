/** The key: what each colour in the sky means. */
import { block, make } from "./dom";

export interface KeyEntry {
  /** A CSS colour or gradient. */
  paint: string;
  words: string;
}

export function showKey(entries: readonly KeyEntry[]): void {
  block("key").replaceChildren(
    ...entries.map(({ paint, words }) => {
      const swatch = make("i");
      swatch.style.background = paint;
      return make("li", {}, swatch, words);
    }),
  );
}
