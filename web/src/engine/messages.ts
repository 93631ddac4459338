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

export interface Universe {
  recipe: Recipe;
  /** In cells. */
  side: number;
  /** The scale factor at the big bang, and the seconds from there to the end. */
  start: number;
  lifetime: number;
  threads: number;
  /** x and y of each particle of Data Matter. */
  scaffold: Float32Array;
}

export interface Look {
  coloring: Coloring;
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
  summary: IndexSummary;
}

export interface Entry extends Named, Pick<Galaxy, "type" | "bodies" | "galaxyMass"> {
  satellites: number;
}

export interface Census {
  summary: IndexSummary;
  galaxies: Entry[];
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
  marks: Mark[];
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
  pick(
    what: bigint | { point: [number, number]; slope: [number, number]; finger: number },
  ): Picked | undefined;
  notices(quiet: boolean): string[];
  catalogue(): { a: number; csv: string };
}

export interface Request {
  method: string;
  args: unknown[];
}

export type Failure = "memory" | "webassembly" | "download" | "other";

export type Reply = { value: unknown } | { failure: Failure; message: string };
