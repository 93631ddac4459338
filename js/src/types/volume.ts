/** What to draw of physical data in 3-D. Places are from the middle of the frame, with its longest side as 1. */
import type { Kind, Vector } from "./common.js";
import type { Halo, Subhalo } from "./physical.js";

export type VolumeColoring = "density" | "speed" | "halo" | "kind";

/** Red, green and blue, from 0 to 255. */
export type Color = [number, number, number];

/**
 * A sprite is five float32: x, y and z, the spacing of its neighbours of the same kind, and its share of its kind's mass.
 * Then comes an int32, the smallest mark that it is a member of or -1, and four bytes: its colour, and its kind's place
 * in `Halowell.kinds`.
 */
export const VOLUME_SPRITE_BYTES = 28;

export interface VolumeScene {
  /** One for each particle, in the order of adding. */
  sprites: Uint8Array<ArrayBuffer>;
  /** Of the frame, in the world's lengths. */
  centre: Vector;
  /** Its longest, likewise. */
  side: number;
  /** All its sides. A sheet's last is 0. */
  size: Vector;
  /** Whether the frame is the whole box, so that a view may wrap it round any point. */
  periodic: boolean;
  /** A sphere that holds most of the particles, such as a zoom's fine region. */
  focus: Vector;
  focusRadius: number;
  key: VolumeKey;
  /** Of the universe, in billions of years; 0 without a cosmology. */
  age: number;
}

/** Densities are over the kind's mean in the frame, and run evenly in the logarithm. Speeds run evenly from 0. */
export interface VolumeKey {
  low: number;
  high: number;
  /** From low to high. */
  ramp: Color[];
  ofKinds: Record<Kind, Color>;
}

export interface VolumeMark {
  position: Vector;
  /** About as far as its members reach. */
  radius: number;
  /** A place in `halos`. */
  halo: number;
  /** A place in `subhalos`: a satellite's own, a halo's central, or -1. */
  subhalo: number;
  /** A satellite's halo's mark; -1 for a halo. */
  host: number;
  /** How many of the marks after a halo's are its satellites'. */
  satellites: number;
}

export interface VolumeMarks {
  /** Halo by halo, heaviest first. */
  marks: VolumeMark[];
  halos: Halo[];
  subhalos: Subhalo[];
}

/** A line of sight. Angles are in radians. */
export interface VolumeTap {
  /** The place that the view is wrapped round. The default is the frame's middle. */
  centre?: Vector;
  /** From that centre. */
  eye: Vector;
  /** A unit vector. */
  direction: Vector;
  /** The distances along it between which matter is shown. By default all is. */
  nearest?: number;
  farthest?: number;
  /** The angle by which it may be off. */
  finger?: number;
  /** The angle that a halo's radius must span for its satellites to be picked. */
  resolved?: number;
}
