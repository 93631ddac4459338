import type { Id, Kind, Point } from "./common.js";

/** One id, or a batch of them. */
export type Ids = Id | Iterable<Id>;

/** x and y, and z in a volume: for each id in turn, or once for all. */
export type Vectors = ArrayLike<number>;

/** One kind, or several. */
export type Kinds = Kind | Iterable<Kind>;

/** A rate of 1 gives the rule as a universe has it, and 0 turns it off. The most is 1,000. */
export interface Rules {
  /** Multiplies the chance that dense diffuse matter lights, and the mass of stars that a halo may form. */
  starFormation: number;
  /** Divides the mass of galaxy at which a site becomes a well. */
  birth: number;
  /** The ticks out of 18 in which a well eats the stars next to it. Past 18 it also eats more in each. */
  feeding: number;
  /** Multiplies the friction on satellites. */
  sinking: number;
  /** Multiplies the distance at which wells merge, and a site's chance of it. */
  merging: number;
  /** Multiplies a star's chance of becoming a stellar well. */
  collapse: number;
  /** The seconds between ticks where space is not expanding. 0 is the default: half a second in a field. */
  tickSeconds: number;
  /** Of the rules' random choices. */
  seed: bigint;
}

/** What is left out stays as it is. `true` gives the defaults with every rate 1, and `false` with every rate 0. */
export type RuleChanges = boolean | (Partial<Omit<Rules, "seed">> & { seed?: Id });

/** A stroke of a brush on a sheet. */
export interface Brush {
  /** Its ends, in cells. It may run past the sides. Without `to` it is a dab. */
  from: Point;
  to?: Point;
  /** In cells. The paint thins to nothing there. The default is 2. */
  radius?: number;
  /** Of particles to add. The default is 100. */
  count?: number;
  /** By default each is a star of mass 1. */
  kind?: Kind;
  mass?: number;
  /** A particle with a site or well within this many cells circles the one that pulls it hardest. Any other is at rest. */
  orbitWithin?: number;
}

export interface Neighbour {
  id: bigint;
  /** In cells, to its nearest image. */
  distance: number;
}

/** Either a particle of the world, whose own pull is left out, or a new body at a position. */
export type PathOptions = ({ id: Id } | { position: Point; kind?: Kind }) & {
  /** In cells a second. By default a particle has its own, and a new body has none. */
  velocity?: Point;
  /** How far ahead to look. The default is 2. */
  seconds?: number;
  /** The seconds between points. The default is 1/60. */
  interval?: number;
};
