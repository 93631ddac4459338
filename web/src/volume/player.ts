/** A volume's clock. It asks for one frame while the last is being blended in. */
import type { VolumeColoring } from "halowell";

import type { Engine } from "../engine/client";
import type { Clock, Timeline } from "../mode";
import type { Frame, Source, Wish } from "./messages";
import type { Session } from "./session";
import { redshiftOf } from "./words";

/** So that a small box on a fast machine can still be watched. */
const LEAST_STEP_SECONDS = 0.14;
const LONGEST_BLEND_SECONDS = 3;

/** Past the tolerance on a moment, and short of two steps. */
const ONE_STEP = 1.02;

export class Player implements Clock {
  playing = false;
  coloring: VolumeColoring = "density";
  frame?: Frame;
  /** From 0 at the frame before to 1 at this one. */
  blend = 1;
  /** The moment that is being travelled to. */
  target?: number;
  private blendSeconds = LEAST_STEP_SECONDS;
  private busy = false;
  private isInterrupted = false;
  private next?: { frame: Frame; wish: Wish; seconds: number };

  /** @param arrived is told of each frame as its turn comes */
  constructor(
    readonly engine: Engine<Session>,
    readonly source: Source,
    private readonly arrived: (frame: Frame) => void,
  ) {}

  get ended(): boolean {
    return this.frame?.a === 1 && this.target === undefined;
  }

  /** Whether the frame shows the worker's volume, which stands still and has its halos. */
  get isAtRest(): boolean {
    return !this.busy && !this.next && !this.wish();
  }

  get timeline(): Timeline {
    const value = this.target ?? this.frame?.a ?? this.source.info.a;
    return { min: 0, max: 1, step: 0.005, value, spoken: `redshift ${redshiftOf(value)}` };
  }

  playOrPause(): void {
    this.isInterrupted = false;
    if (this.ended) this.seek(0);
    this.playing = this.source.runs && !this.playing;
  }

  step(): void {
    this.playing = false;
    this.seek((this.target ?? this.frame?.a ?? 0) * ONE_STEP);
  }

  /** Pauses until `resume`, unless the visitor takes charge of the time before that. */
  interrupt(): void {
    this.isInterrupted ||= this.playing;
    this.playing = false;
  }

  resume(): void {
    this.playing ||= this.isInterrupted && !this.ended;
    this.isInterrupted = false;
  }

  seek(moment: number): void {
    this.isInterrupted = false;
    if (this.source.runs) this.target = Math.min(Math.max(moment, this.source.info.a), 1);
  }

  /** Returns whether the picture has changed. */
  tick(elapsed: number): boolean {
    const wasBlending = this.blend < 1;
    this.blend = Math.min(this.blend + elapsed / this.blendSeconds, 1);
    if (this.next && this.blend === 1) {
      const { frame, wish, seconds } = this.next;
      const glides = this.frame && frame.follows && frame.a !== this.frame.a;
      this.next = undefined;
      this.frame = frame;
      this.blend = glides ? 0 : 1;
      this.blendSeconds = Math.min(Math.max(seconds, LEAST_STEP_SECONDS), LONGEST_BLEND_SECONDS);
      if (frame.arrived && wish.hurry && wish.toward === this.target) this.target = undefined;
      if (this.ended) this.playing = false;
      this.arrived(frame);
    }
    const wish = this.busy || this.next ? undefined : this.wish();
    if (wish) void this.fetch(wish);
    return wasBlending;
  }

  /** The first frame comes without halos, so that there is something to see while they are found. */
  private wish(): Wish | undefined {
    const { coloring, frame, target } = this;
    if (!frame) return { coloring, toward: this.source.info.a };
    if (target !== undefined) return { coloring, toward: target, hurry: true };
    if (this.playing) return { coloring, toward: 1 };
    return frame.catalogue && frame.coloring === coloring ? undefined : { coloring };
  }

  private async fetch(wish: Wish): Promise<void> {
    const start = performance.now();
    this.busy = true;
    const frame = await this.engine.call("frame", wish);
    this.next = { frame, wish, seconds: (performance.now() - start) / 1000 };
    this.busy = false;
  }
}
