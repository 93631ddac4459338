/** Undo and redo, as whole saved worlds in a bounded amount of memory. */

export interface State {
  bytes: Uint8Array<ArrayBuffer>;
  /** Names the edit that it follows from. */
  version: number;
}

/** About ten desktop universes, or a hundred of a phone's. */
const MOST_BYTES = 96 * 2 ** 20;

export class History {
  readonly past: State[] = [];
  readonly future: State[] = [];

  /** The oldest states are forgotten first. The newest is kept whatever its size. */
  remember(state: State): void {
    this.past.push(state);
    this.future.length = 0;
    let bytes = this.past.reduce((sum, kept) => sum + kept.bytes.length, 0);
    while (bytes > MOST_BYTES && this.past.length > 1) bytes -= this.past.shift()?.bytes.length ?? 0;
  }
}
