/** What the page and its worker say to each other. */
import type { Coloring, Galaxy, IndexSummary, Mark, Preset } from "halowell";

/** Everything that decides a universe. */
export interface Recipe {
  preset: Preset;
  seed: bigint;
  level: number;
  stars: number;
  block: number;
}

/** What is left out is the preset's, or the device's. */
export type Wish = Partial<Recipe> & Pick<Recipe, "preset">;

export interface Machine {
  cores: number;
  /** In bytes. */
  memory: number;
}

/** What the view needs to know of a world, beside its frames. */
export interface Sheet {
  /** In cells. */
  size: [number, number];
  /** The mean distance between stars at which the sky has its usual brightness. */
  spacing: number;
  /** x and y of each particle of Data Matter. */
  scaffold: Float32Array;
}

export interface Universe extends Sheet {
  recipe: Recipe;
  /** The scale factor at the big bang, and the seconds from there to the end. */
  start: number;
  lifetime: number;
  threads: number;
}

/** Wells that hold no stars, so that the sky shows little or nothing of them unless it is asked to. */
export type Flag = "satellite" | "empty";

export interface Look {
  coloring: Coloring;
  flagged: Flag[];
  /** The well that was chosen. Once it has merged, the frame describes the well that it joined. */
  pick: bigint | undefined;
  why: boolean;
  census: boolean;
}

export interface Named {
  id: bigint;
  label: string;
}

export type Row = Galaxy & Named;

export interface Picked extends Named {
  mark: Mark;
  words: string;
  /** A stellar well has no row. */
  galaxy: Galaxy | undefined;
  host: Row | undefined;
  satellites: Named[];
  /** The merger that handed the pick on to this well, or else its latest: who joined it, and when. */
  merger: { label: string; a: number } | undefined;
  summary: IndexSummary;
}

export interface Entry extends Named, Pick<Galaxy, "kind" | "status" | "type" | "bodies" | "galaxyMass"> {
  satellites: number;
  /** A satellite's host's label. */
  host: string;
}

export interface Census {
  summary: IndexSummary;
  wells: Entry[];
  /** The catalogue comes with its frame, because the worker is at a later moment by the time that one is shown. */
  csv: string;
}

export interface ShownMark extends Mark {
  /** In play every well has a ring. */
  flag?: Flag | "well";
  /** A circle to draw round it, in cells, with a strength up to 1. */
  reach?: { radius: number; strength: number };
}

/** A line of sight, and how far from it a tap may be. */
export interface Aim {
  point: [number, number];
  slope: [number, number];
  finger: number;
}

/** Added to the role of a star that the picked galaxy holds. */
export const OWN_STAR = 0x80;

export interface Frame {
  a: number;
  steps: number;
  epoch: string;
  /** The banner when nothing is picked. */
  invitation: string;
  /** Sprites. Each star keeps its place for life, so that two frames can be blended. */
  stars: Uint32Array;
  marks: ShownMark[];
  /** Every notice of the life up to this moment. */
  notices: string[];
  look: Look;
  picked: Picked | undefined;
  census: Census | undefined;
}

/** The worker's methods. */
export interface Service {
  begin(wish: Wish, machine: Machine): Universe;
  /** Goes a part of the way to a scale factor, and gives the one that it has reached if that is not all of it. */
  seek(a: number): number | undefined;
  frame(steps: number, look: Look): Frame;
  /** With a point, what a tap there means; with an id, that well. */
  pick(what: bigint | Aim): Picked | undefined;
  /** The label of what a tap would pick. */
  name(aim: Aim): string | undefined;
}

export interface Request {
  method: string;
  args: unknown[];
}

export type Failure = "memory" | "webassembly" | "download" | "other";

export type Reply = { value: unknown } | { failure: Failure; message: string };
