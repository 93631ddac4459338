/** One loaded core: its calls, its structs, and its failures as exceptions. */
import { type Calls, FAILURES, type Pointer } from "../../modules/binding.js";
import { HalowellError } from "../errors.js";
import { Heap } from "./heap.js";
import { bitsOf, namesOf, type RecordType, recordsOf } from "./records.js";
import type { Kind } from "../types/common.js";

export const WORD_BYTES = 4;

/** The core names options as the command line does: `--min-members` is `minMembers` here. */
function respell(message: string): string {
  return message.replace(/(?<=^| )--([a-z][a-z-]*)/g, (_, option: string) =>
    option.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase()),
  );
}

export class Bridge extends Heap {
  readonly records = recordsOf(this);
  readonly kinds = namesOf(this, "kind").filter((name) => name !== null) as Kind[];
  private readonly error = this.allocate(this.records.error.size);

  /** @param idleHelpers threads that no world has taken */
  constructor(
    calls: Calls,
    memory: WebAssembly.Memory,
    public idleHelpers: number,
    readonly onNote: (note: string) => void,
  ) {
    super(calls, memory);
  }

  attempt(call: (error: Pointer) => number): void {
    const failure = FAILURES[call(this.error) - 1];
    if (failure) throw new HalowellError(failure, respell(this.records.error.read(this.error).message));
  }

  /** For a call that gives a pointer or a size through a pointer. */
  attemptForWord(call: (word: Pointer, error: Pointer) => number): number {
    return this.lend(WORD_BYTES, (word) => {
      this.attempt((error) => call(word, error));
      return this.word(word);
    });
  }

  attemptFor<T>(type: RecordType<T>, call: (record: Pointer, error: Pointer) => number): T {
    return type.from((record) => this.attempt((error) => call(record, error)));
  }

  /** For a call that finds ids round a point. */
  findIds(
    point: Float64Array,
    call: (point: Pointer, ids: Pointer, error: Pointer) => number,
  ): BigUint64Array {
    const { ids, count } = this.lendCopy(point, (at) =>
      this.attemptFor(this.records.ids, (found, error) => call(at, found, error)),
    );
    return this.copyOut(ids, new BigUint64Array(count));
  }

  /** For a call that returns notes. */
  notesOf(call: (notes: Pointer) => void): string[] {
    const { count, lines } = this.records.notes.from(call);
    return lines.slice(0, count).map(({ text }) => respell(text));
  }

  /** As an hw_kinds. */
  kindBits(name: string, kinds: Iterable<string>): number {
    return bitsOf(name, kinds, this.kinds);
  }
}
