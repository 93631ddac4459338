/** One use of a tool, from press to release, as actions for the worker. */
import type { Mark } from "halowell";

import type { Action, Place } from "../engine/sandbox/messages";
import { SLIP } from "../gestures";

export const TOOLS = ["move", "well", "paint", "erase"] as const;
export type Tool = (typeof TOOLS)[number];

/** The point of the sheet under the pointer. */
export interface Touch {
  at: Place;
  cellsPerPixel: number;
  /** In seconds. */
  time: number;
}

/** Paint is laid by the area on the screen, so a stroke looks the same at any zoom. A brush at rest lays this many dabs a second. */
const STARS_PER_PIXEL = 1 / 8;
const DABS_PER_SECOND = 2;

/** A throw has the pointer's mean velocity over this long. A pointer that has rested for this long throws nothing. */
const FLICK_SECONDS = 0.1;

/** In CSS pixels a second. */
const FASTEST_THROW = 1500;

/** In CSS pixels, for a size from -2 to 2. */
export const brushRadius = (size: number) => 26 * 1.55 ** size;

const pixelsBetween = (from: Touch, to: Touch) =>
  Math.hypot(to.at[0] - from.at[0], to.at[1] - from.at[1]) / to.cellsPerPixel;

export class Gesture {
  hasBegun = false;
  /** The latest is last. */
  private trail: Touch[];

  /** @param well the one that was pressed, where it is seen */
  constructor(
    private readonly tool: Tool,
    private readonly size: number,
    private readonly first: Touch,
    private readonly well: { id: Mark["id"]; at: Place } | undefined,
    private readonly act: (action: Action) => void,
  ) {
    this.trail = [first];
  }

  get last(): Touch {
    return this.trail.at(-1) ?? this.first;
  }

  /** A press on a well may yet be a tap, so it begins only once it has slipped. */
  begin(): void {
    if (!this.well) this.start();
  }

  moveTo(touch: Touch): void {
    if (!this.hasBegun && pixelsBetween(this.first, touch) > SLIP) this.start();
    const from = this.last;
    const pixels = pixelsBetween(from, touch);
    if (!this.hasBegun || pixels < 0.5) return;
    this.trail = [
      ...this.trail.filter((old) => old === from || old.time > touch.time - FLICK_SECONDS),
      touch,
    ];
    if (this.isBrush) this.stroke(from, touch, 2 * brushRadius(this.size) * pixels);
    else this.act({ type: "move", to: this.targetOf(touch) });
  }

  /** A brush goes on working while it rests. */
  dwell(seconds: number): void {
    if (this.hasBegun && this.isBrush) this.dab(DABS_PER_SECOND * Math.min(seconds, FLICK_SECONDS));
  }

  /** Returns whether it was only a tap on a well, which picks it. */
  end(time: number): boolean {
    this.begin();
    if (this.hasBegun) {
      if (!this.isBrush) this.act({ type: "release", velocity: this.velocityAt(time) });
      return false;
    }
    if (this.tool !== "erase" || !this.well) return true;
    this.act({ type: "begin" });
    this.act({ type: "remove", id: this.well.id });
    return false;
  }

  cancel(): void {
    if (this.hasBegun) this.act({ type: "cancel" });
  }

  private get isBrush(): boolean {
    return this.tool === "paint" || this.tool === "erase";
  }

  private start(): void {
    if (this.hasBegun) return;
    this.hasBegun = true;
    this.act({ type: "begin" });
    if (this.isBrush) this.dab(1);
    else if (this.well) this.act({ type: "grab", id: this.well.id });
    else this.act({ type: "drop", at: this.first.at, size: 2 ** this.size });
  }

  private dab(dabs: number): void {
    this.stroke(this.last, this.last, dabs * Math.PI * brushRadius(this.size) ** 2);
  }

  private stroke(from: Touch, to: Touch, squarePixels: number): void {
    const stroke = { points: [from.at, to.at], radius: brushRadius(this.size) * to.cellsPerPixel };
    if (this.tool === "erase") this.act({ type: "erase", ...stroke });
    else this.act({ type: "paint", ...stroke, count: STARS_PER_PIXEL * squarePixels });
  }

  /** A galaxy that is taken by its edge does not jump to the pointer. */
  private targetOf({ at }: Touch): Place {
    const [x, y] = (this.well ?? this.first).at;
    return [x + at[0] - this.first.at[0], y + at[1] - this.first.at[1]];
  }

  private velocityAt(time: number): Place {
    const { last } = this;
    const [from = last] = this.trail;
    const seconds = Math.max(time - from.time, pixelsBetween(from, last) / FASTEST_THROW);
    // A finger wobbles as it lifts, and that is no throw.
    if (time - last.time > FLICK_SECONDS || pixelsBetween(from, last) < SLIP) return [0, 0];
    return [(last.at[0] - from.at[0]) / seconds, (last.at[1] - from.at[1]) / seconds];
  }
}
