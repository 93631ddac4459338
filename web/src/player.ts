/** Time. The view blends two frames while the worker makes the next, so it never waits for a step. */
import { thisMachine } from "./device";
import type { Engine } from "./engine/client";
import type { Frame, Look, Universe, Wish } from "./engine/messages";
import type { Clock, Timeline } from "./mode";

export interface Audience {
  begun(universe: Universe): void;
  /** The blend now runs toward this frame. After a `cut` it does not follow from the last. */
  arrived(frame: Frame, cut: boolean): void;
  seeking(reached: number, wanted: number): void;
  noticed(notice: string): void;
}

interface Arrival {
  frame: Frame;
  cut: boolean;
  seconds: number;
  notices: string[];
}

/** A blend that is not the universe's own motion, or that something is waiting behind. */
const QUICK_SECONDS = 0.25;

/** A frame stands for at least this long, and so covers several steps at high speed. */
const LEAST_SECONDS = 0.1;
const MOST_STEPS = 20;

/** In the scale factor. */
const TIMELINE = { min: 0.05, max: 1, step: 0.005 };

export class Player implements Clock {
  playing = false;
  speed = 1;
  universe?: Universe;
  frame?: Frame;
  /** From 0, at the frame before, to 1. */
  blend = 1;
  readonly look: Look = { coloring: "density", pick: undefined, why: false, census: false };

  private seconds = QUICK_SECONDS;
  private next?: Arrival;
  private busy = false;
  private quiet = false;
  private wish?: Wish;
  private moment?: number;
  private stepsAsked = 0;
  private stale = false;

  constructor(
    private readonly engine: Engine,
    private readonly audience: Audience,
  ) {}

  get ended(): boolean {
    return this.frame?.a === 1 && !this.seeking;
  }

  get seeking(): boolean {
    return this.moment !== undefined || this.next?.cut === true;
  }

  get timeline(): Timeline {
    const value = Math.max(
      this.moment ?? (this.next?.cut ? this.next.frame : this.frame)?.a ?? 0,
      TIMELINE.min,
    );
    return { ...TIMELINE, value, spoken: `${(100 * value).toFixed(1)}% of its final size` };
  }

  begin(wish: Wish, moment = 0): void {
    this.wish = wish;
    this.seek(moment);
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
    this.stale ||= !quiet;
  }

  /** Returns whether the picture has changed. */
  tick(elapsed: number): boolean {
    const before = this.blend;
    const hurried = !this.playing || this.stale || this.seeking;
    this.blend += elapsed / (hurried ? Math.min(this.seconds, QUICK_SECONDS) : this.seconds);
    const arrival = this.blend >= 1 ? this.next : undefined;
    if (arrival) this.show(arrival, before < 1 ? ((this.blend - 1) * this.seconds) / arrival.seconds : 0);
    this.blend = Math.min(this.blend, 1);
    if (!this.busy && !this.next) void this.work(elapsed);
    return before < 1 || arrival !== undefined;
  }

  private show({ frame, cut, seconds, notices }: Arrival, blend: number): void {
    this.next = undefined;
    this.frame = frame;
    this.seconds = seconds;
    this.blend = blend;
    this.audience.arrived(frame, cut);
    for (const notice of notices) this.audience.noticed(notice);
  }

  private async work(elapsed: number): Promise<void> {
    this.busy = true;
    if (this.moment !== undefined) await this.travel();
    else if (this.playing && !this.ended) await this.fetch(this.stride(elapsed), false);
    else if (this.stepsAsked > 0 || this.stale) await this.fetch(this.stepsAsked, false);
    this.busy = false;
  }

  private async travel(): Promise<void> {
    // Notices from before the moment that is gone back to are old news.
    let anew = false;
    while (this.moment !== undefined) {
      const { wish } = this;
      this.wish = undefined;
      if (wish) this.audience.begun((this.universe = await this.engine.call("begin", wish, thisMachine())));
      const wanted = this.moment;
      anew ||= wish !== undefined || wanted < (this.frame?.a ?? 0);
      const reached = await this.engine.call("seek", wanted);
      if (reached !== undefined) this.audience.seeking(reached, wanted);
      else if (this.moment === wanted && this.isSettled()) break;
    }
    const arrivedAt = this.moment;
    if (anew) await this.engine.call("notices", false);
    await this.fetch(0, true);
    if (this.moment === arrivedAt && this.isSettled()) this.moment = undefined;
  }

  /** Whether no new universe was asked for during the last wait. */
  private isSettled(): boolean {
    return this.wish === undefined;
  }

  private async fetch(steps: number, cut: boolean): Promise<void> {
    this.stale = false;
    this.stepsAsked = 0;
    const asked = performance.now();
    const frame = await this.engine.call("frame", steps, { ...this.look });
    const notices = await this.engine.call("notices", this.quiet);
    // A machine that cannot keep up plays more slowly, and does not stutter.
    const seconds = Math.max(
      this.secondsBetween(this.frame?.a ?? 0, frame.a),
      (performance.now() - asked) / 1000,
    );
    this.next = { frame, cut, notices, seconds: cut || steps === 0 ? QUICK_SECONDS : seconds };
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
