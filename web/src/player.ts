/** Time. The view blends two frames while the worker makes the next, so it never waits for a step. */
import { thisMachine, wantsStillness } from "./device";
import type { Engine } from "./engine/client";
import type { Frame, Look, Universe, Wish } from "./engine/messages";
import type { Clock, Timeline } from "./mode";

export interface Audience {
  /** Just before its first frame arrives, so that the last universe stays on the screen until then. */
  begun(universe: Universe): void;
  /** The blend now runs toward this frame. After a `cut` it does not follow from the last. */
  arrived(frame: Frame, cut: boolean): void;
  /** With the part of the work that is done, if that is known. */
  waiting(words: string, part?: number): void;
  noticed(notice: string): void;
}

export interface Arrival {
  frame: Frame;
  cut: boolean;
  seconds: number;
}

/** Makes the frames in place of the timeline, while a world is played in. */
export interface Director {
  /** @param steps those that the Step button has asked for */
  next(steps: number, look: Look): Promise<Arrival>;
  /** Just before the last of those frames is shown. */
  arriving(): void;
}

/** A blend that is not the universe's own motion, or that something is waiting behind. */
const QUICK_SECONDS = 0.25;

/** A frame stands for at least this long, and so covers several steps at high speed. */
const LEAST_SECONDS = 0.1;
const MOST_STEPS = 20;

/** A frame that takes longer than this is said to be late. */
const LATE_MILLISECONDS = 4000;

/** In the scale factor. */
const TIMELINE = { min: 0.05, max: 1, step: 0.005 };

const percent = (a: number) => `${(100 * a).toFixed()}%`;

export class Player implements Clock {
  playing = false;
  speed = 1;
  /** These two are what the screen shows. The worker may be further on. */
  universe?: Universe;
  frame?: Frame;
  /** From 0, at the frame before, to 1. */
  blend = 1;
  readonly look: Look = { coloring: "density", flagged: [], pick: undefined, why: false, census: false };

  private seconds = QUICK_SECONDS;
  private next?: Arrival;
  private busy = false;
  private quiet = false;
  /** How many of the frame's notices have been shown. It is infinite until a new universe is at its moment. */
  private told = Infinity;
  private wish?: Wish;
  /** The worker's universe, until its first frame is shown. */
  private coming?: Universe;
  private moment?: number;
  private stepsAsked = 0;
  private stale = false;
  private director?: Director;

  constructor(
    private readonly engine: Engine,
    private readonly audience: Audience,
  ) {}

  get ended(): boolean {
    return this.frame?.a === 1 && !this.seeking && !this.director;
  }

  get seeking(): boolean {
    return (this.moment !== undefined && !this.director) || this.next?.cut === true;
  }

  get isDirected(): boolean {
    return this.director !== undefined;
  }

  /** Whether the screen has all that was asked for. */
  get idle(): boolean {
    return !(this.busy || this.next || this.stale || this.seeking || this.stepsAsked > 0 || this.blend < 1);
  }

  get timeline(): Timeline {
    const heading = this.moment ?? (this.next?.cut ? this.next.frame : this.frame)?.a ?? 0;
    const value = Math.max(heading, TIMELINE.min);
    return { ...TIMELINE, value, spoken: `${(100 * value).toFixed(1)}% of its final size` };
  }

  begin(wish: Wish, moment = 0): void {
    this.wish = wish;
    this.next = undefined;
    this.told = Infinity;
    this.seek(moment);
    const size = wish.stars === undefined ? "" : ` of ${wish.stars.toLocaleString("en")} particles`;
    this.audience.waiting(`Making a universe${size}…`);
  }

  /** The timeline waits at its moment while there is a director, and is shown again when there is none. */
  direct(director: Director | undefined): void {
    if (director === this.director) return;
    this.moment ??= this.timeline.value;
    this.coming ??= this.universe;
    this.director = director;
    this.next = undefined;
    this.told = Infinity;
    this.stale = true;
  }

  playOrPause(): void {
    const playing = this.ended || !this.playing;
    if (this.ended) this.seek(0);
    this.playing = playing;
  }

  seek(moment: number): void {
    this.playing = false;
    this.moment = moment;
    this.stepsAsked = 0;
  }

  step(): void {
    this.playing = false;
    this.stepsAsked++;
  }

  /** For a change that should show now, and not only with the next step. */
  restyle(change: Partial<Look>): void {
    Object.assign(this.look, change);
    this.stale = true;
  }

  setQuiet(quiet: boolean): void {
    this.quiet = quiet;
    this.tell();
  }

  /** Returns whether the picture has changed. */
  tick(elapsed: number): boolean {
    const before = this.blend;
    const hurried = !this.playing || this.stale || this.seeking;
    this.blend += elapsed / (hurried ? Math.min(this.seconds, QUICK_SECONDS) : this.seconds);
    const arrival = this.blend >= 1 ? this.next : undefined;
    if (arrival) this.show(arrival, before < 1 ? ((this.blend - 1) * this.seconds) / arrival.seconds : 0);
    this.blend = !this.playing && wantsStillness() ? 1 : Math.min(this.blend, 1);
    if (!this.busy && !this.next) void this.work(elapsed);
    return before < 1 || arrival !== undefined;
  }

  private show({ frame, cut, seconds }: Arrival, blend: number): void {
    this.next = undefined;
    this.frame = frame;
    this.seconds = seconds;
    this.blend = blend;
    if (this.director) {
      this.director.arriving();
    } else if (this.coming) {
      this.audience.begun((this.universe = this.coming));
      this.coming = undefined;
    }
    this.audience.arrived(frame, cut);
    this.tell();
  }

  /** Going back takes back the notices after that moment. Those before it stay told, or stay held. */
  private tell(): void {
    if (!this.frame || this.seeking || this.director) return;
    const { notices } = this.frame;
    if (!this.quiet) for (const notice of notices.slice(this.told)) this.audience.noticed(notice);
    this.told = this.quiet ? Math.min(this.told, notices.length) : notices.length;
  }

  private async work(elapsed: number): Promise<void> {
    if (this.director) {
      if (this.playing || this.stepsAsked > 0 || this.stale) await this.occupy(this.follow(this.director));
    } else if (this.moment !== undefined) await this.occupy(this.travel());
    else if (this.playing && !this.ended) await this.occupy(this.fetch(this.stride(elapsed), false));
    else if (this.stepsAsked > 0 || this.stale) await this.occupy(this.fetch(this.stepsAsked, false));
  }

  private async occupy(task: Promise<void>): Promise<void> {
    this.busy = true;
    await task;
    this.busy = false;
  }

  private async follow(director: Director): Promise<void> {
    const steps = this.stepsAsked;
    this.stale = false;
    this.stepsAsked = 0;
    const arrival = await director.next(steps, { ...this.look });
    if (director === this.director)
      this.next = arrival.cut ? { ...arrival, seconds: QUICK_SECONDS } : arrival;
  }

  /** Goes a part of the way to the moment. */
  private async travel(): Promise<void> {
    const { wish } = this;
    this.wish = undefined;
    if (wish) {
      this.coming = await this.engine.call("begin", wish, thisMachine());
      this.stale = true;
    }
    while (this.moment !== undefined && !this.isSuperseded()) {
      const wanted = this.moment;
      const reached = await this.engine.call("seek", wanted);
      if (this.isSuperseded()) return;
      if (reached !== undefined)
        this.audience.waiting(
          `Travelling · ${percent(reached)}, on the way to ${percent(wanted)}`,
          reached / wanted,
        );
      else if (this.moment !== wanted) continue;
      // A new universe or a new look is shown on the way, so that the sky is neither black nor out of date.
      if (reached !== undefined && !this.stale) continue;
      await this.fetch(0, true);
      if (reached === undefined && this.moment === wanted && !this.isSuperseded()) this.moment = undefined;
      return;
    }
  }

  /** Whether another universe, or play, was asked for during the last wait. */
  private isSuperseded(): boolean {
    return this.wish !== undefined || this.isDirected;
  }

  private async fetch(steps: number, cut: boolean): Promise<void> {
    this.stale = false;
    this.stepsAsked -= Math.min(steps, this.stepsAsked);
    const asked = performance.now();
    const late = setTimeout(() => this.audience.waiting("Working out the next moment…"), LATE_MILLISECONDS);
    const frame = await this.engine.call("frame", steps, { ...this.look });
    clearTimeout(late);
    if (this.isSuperseded()) return;
    // A machine that cannot keep up plays more slowly, and does not stutter.
    const seconds = Math.max(
      this.secondsBetween(this.frame?.a ?? 0, frame.a),
      (performance.now() - asked) / 1000,
    );
    this.next = { frame, cut, seconds: cut || steps === 0 ? QUICK_SECONDS : seconds };
  }

  private secondsBetween(from: number, to: number): number {
    return this.universe
      ? ((to - from) / (1 - this.universe.start)) * (this.universe.lifetime / this.speed)
      : 0;
  }

  /** As many steps as pass while one picture is drawn. */
  private stride(elapsed: number): number {
    if (!this.universe || !this.frame?.steps) return 1;
    const stepSeconds = this.secondsBetween(this.universe.start, this.frame.a) / this.frame.steps;
    return Math.min(Math.max(Math.round(Math.max(elapsed, LEAST_SECONDS) / stepSeconds), 1), MOST_STEPS);
  }
}
