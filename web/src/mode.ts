/** What the page asks of each of its modes. */

/** What the bar at the foot of the page shows and drives. */
export interface Clock {
  readonly playing: boolean;
  readonly ended: boolean;
  /** Without one, the slider is put away. */
  readonly timeline: Timeline | undefined;
  playOrPause(): void;
  step(): void;
  seek(moment: number): void;
}

export interface Timeline {
  min: number;
  max: number;
  step: number;
  /** The moment that is shown, or that is being travelled to. */
  value: number;
  /** The same in words, for a screen reader. */
  spoken: string;
}

/** A mode is made when it is first chosen, and is kept. Only the chosen one is called. */
export interface Mode {
  /** Without one, the bar has only the drawer's button. */
  readonly clock: Clock | undefined;
  enter(): void;
  leave(): void;
  /** Once for each picture that the browser shows, with the seconds since the last. */
  tick(elapsed: number): void;
  /** The "Whole web" button. */
  showWhole(): void;
  /** The Escape key, when the drawer is shut. */
  escape(): void;
  /** A sound saved world of this mode's kind, which was dropped or chosen. It may fail, with the cause in plain words. */
  open?(file: File): Promise<void>;
}
