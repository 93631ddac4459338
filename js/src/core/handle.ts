/** What a world and its parts share: the core, and the world's pointer in it. */
import type { Pointer } from "../../modules/binding.js";
import type { Bridge } from "./bridge.js";
import { checkPoint, HalowellError, refuse } from "../errors.js";
import type { Point } from "../types/common.js";

export class Handle {
  readonly dimensions: number;
  private readonly noted = new Set<string>();

  constructor(
    readonly core: Bridge,
    private address: Pointer,
  ) {
    this.dimensions = this.describe().dimensions;
  }

  get pointer(): Pointer {
    if (!this.address) throw new HalowellError("bad_usage", "this world has been freed");
    return this.address;
  }

  describe() {
    return this.core.records.worldInfo.from((at) => this.core.calls._hw_world_describe(at, this.pointer));
  }

  events() {
    return this.core.records.events.from((at) => this.core.calls._hw_universe_events(at, this.pointer));
  }

  free(): void {
    if (!this.address) return;
    this.core.idleHelpers += this.describe().def.threads - 1;
    this.core.calls._hw_world_destroy(this.address);
    this.address = 0;
  }

  /** As x, y and z. */
  place(point: Point): Float64Array {
    const place = checkPoint(point);
    if (this.dimensions === 2 && place[2] !== 0)
      refuse("z", place[2], "0 or left out, since this world is a sheet");
    return place;
  }

  /** Passes on the notes that a call returns. A game's loop would repeat them, so each is given once. */
  note(call: (notes: Pointer) => void): void {
    for (const note of this.core.notesOf(call)) {
      if (this.noted.has(note)) continue;
      this.noted.add(note);
      this.core.onNote(note);
    }
  }
}
