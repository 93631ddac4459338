/** Ids are unsigned 64-bit numbers. They come back as bigints. */
export type Id = bigint | number;

export type Kind = "star" | "gas" | "dark" | "site" | "well" | "stellar_well" | "data_well" | "diffuse";
export type Rule = "star_formation" | "birth" | "feeding" | "sinking" | "merging" | "collapse";
export type Activity = "quiet" | "seyfert" | "quasar";
export type Preset = "desktop" | "phone";
export type Coloring = "density" | "motion" | "galaxy";

/** x, y and z. In a sheet z is 0. */
export type Vector = [number, number, number];
export type Point = readonly [number, number] | readonly [number, number, number];

/** In centimetres, grams and cm/s. Each is 0 when it is not known, and then G is 1. */
export interface Units {
  lengthCm: number;
  massG: number;
  velocityCmS: number;
  /** h, when lengths and masses are per h; otherwise 0. */
  hubble: number;
}

/** Today's densities, over the critical one. What is left out is as in Planck 2018's flat ΛCDM. */
export interface CosmologyOptions {
  /** The matter that clusters. */
  omegaMatter?: number;
  /** The dark energy. By default it makes space flat. */
  omegaLambda?: number;
  /** h, which is H0 over 100 km/s/Mpc. */
  hubble?: number;
  /** Photons and massless neutrinos. The default is 0. */
  omegaRadiation?: number;
  /** Massive neutrinos, which stay smooth and are not part of `omegaMatter`. The default is 0. */
  omegaNeutrinos?: number;
  /** The dark energy's equation of state is w(a) = w0 + wa (1 - a). The defaults are -1 and 0. */
  w0?: number;
  wa?: number;
}

export interface GravityOptions {
  /** Classic in a field's sheet, else exact. */
  law?: "classic" | "exact";
  /** The rms force error that the exact law stays under. */
  accuracy?: number;
  /** Cells across a block of the classic mesh. It changes results, so fix it to share a world. */
  block?: number;
  /** The most blocks a side, when `block` is not given. */
  meshCap?: number;
  /** The most parts that a step is cut into for close passes. */
  maxSubsteps?: number;
}

export interface WorldOptions extends GravityOptions {
  /** Two sides make a sheet, and three a volume. An open world has none. */
  size?: Point;
  /** No box and no images, for an isolated system in physical units. */
  open?: boolean;
  /** Of an open world. The default is 3. */
  dimensions?: 2 | 3;
  /** Keeps a box's positions to side / 2^32 under the exact law too, which saves memory and suits analyses. */
  latticeOnly?: boolean;
  /** Whether lengths are the caller's own, and not cells. */
  physical?: boolean;
  /** Such as "kpc,Msun,km/s". They make the world physical and give it the real G, with times in length / velocity. */
  units?: string | Partial<Units>;
}

export interface UniverseOptions extends GravityOptions {
  preset?: Preset;
  /** Whole cells, from 8 to 4,096 each way. The default count of stars goes with the area. */
  size?: Point;
  /** The count of sites grows as its square. */
  level?: number;
  stars?: number;
  seed?: Id;
  /** Seconds of `step` from the start to a = 1. */
  lifetime?: number;
  /** At a = 1 only the expansion stops: `step` goes on moving it, and its rules go on. */
  endless?: boolean;
}

export interface UniverseDefaults {
  size: Vector;
  level: number;
  stars: number;
  seed: bigint;
  lifetime: number;
}

export interface WorldInfo {
  /** Infinite in an open world. */
  size: Vector;
  physical: boolean;
  open: boolean;
  units: Units;
  /** Of a volume that expands. */
  cosmology?: Required<CosmologyOptions>;
  dimensions: 2 | 3;
  law: "classic" | "exact";
  accuracy: number;
  block: number;
  maxSubsteps: number;
  threads: number;
  counts: Record<Kind, number>;
  count: number;
  steps: number;
  /** The sum of every dt since space last expanded. */
  time: number;
  /** The scale factor; 1 where space does not expand. */
  a: number;
  endless: boolean;
  /** The cells a second that a particle's `velocity` of 1 is worth. It is 1 outside a universe. */
  velocityScale: number;
}

export interface Particle {
  id: bigint;
  kind: Kind;
  /** It pulls as its kind does, and never moves. */
  pinned: boolean;
  position: Vector;
  /** Peculiar, where space expands. `getVelocities` gives cells a second. */
  velocity: Vector;
  /** 0 makes a probe. */
  mass: number;
  /** A length; -1 leaves it to the world. */
  softening: number;
  /** A well's, from 0 to 1, as a part of the Eddington rate. */
  feeding: number;
  /** Your own 64-bit word, which the world keeps and never reads. */
  userData: bigint;
  /** The rules that pass it by. */
  exempt: Rule[];
  /** It pulls as its kind does, and keeps its velocity whatever pulls it. */
  kinematic: boolean;
}

/** What is left out is, in a new particle, a star of mass 1 at rest. In a changed one it stays as it is. */
export interface ParticleFields extends Partial<
  Omit<Particle, "id" | "position" | "velocity" | "userData" | "exempt">
> {
  exempt?: readonly Rule[];
  id: Id;
  userData?: Id;
  position?: Point;
  velocity?: Point;
}

export interface IndexOptions {
  /** The kinds that are counted: stars and gas in a field, stars in physical units. */
  bodies?: readonly ("star" | "gas" | "dark")[];
  reach?: number;
  cell?: number;
  /** Lets satellites keep their own bodies. */
  keepSatellites?: boolean;
}

export interface IndexSummary {
  /** Rows in the catalogue. */
  count: number;
  reach: number;
  cell: number;
  /** Counted bodies, owned or not. */
  bodies: number;
  totalMass: number;
  knee: number;
  /** A lighter galaxy is a dwarf. */
  dwarfLine: number;
  /** Dwarfs included. */
  galaxies: number;
  dwarfs: number;
  satellites: number;
  empty: number;
}

/** A row of the catalogue: one site or well. */
export interface Galaxy {
  id: bigint;
  kind: "site" | "well";
  status: "galaxy" | "dwarf" | "satellite" | "empty";
  position: Vector;
  wellMass: number;
  /** Of its members, before satellites hand theirs over. */
  ownMass: number;
  haloMass: number;
  /** Holds nine tenths of `ownMass`. */
  haloRadius: number;
  /** Of the bodies that it holds after the hand-over. */
  galaxyMass: number;
  bodies: number;
  /** The host's row, or -1. */
  host: number;
  type: "disc" | "elliptical" | "dwarf" | "";
  activity: Activity;
  /** 1 if its bodies turn as one, 0 if at random. Negative is clockwise. */
  spin: number;
}

/** Each has a value for every row, or three for a position or an axis. A word is its place in `Halowell.names`. */
type AsArrays<Row, Floats> = {
  [Field in keyof Row]: Field extends "host" | "row"
    ? Int32Array
    : Row[Field] extends bigint
      ? BigUint64Array
      : Row[Field] extends string | boolean
        ? Uint8Array
        : Field extends "spin"
          ? Float32Array
          : Floats;
};

export type GalaxyArrays = AsArrays<Galaxy, Float64Array>;
export type MarkArrays = AsArrays<Mark, Float32Array>;

/** The words that the numbers in typed arrays stand for. */
export type Names = {
  [Field in "kind" | "status" | "type" | "activity"]: readonly (Field extends "kind"
    ? Kind
    : Galaxy[Field])[];
};

export interface LifeEvent {
  a: number;
  kind:
    | "birth"
    | "quiet"
    | "seyfert"
    | "quasar"
    | "stellar_well"
    | "merger"
    | "half_grown"
    | "web_stands"
    | "return_to_source"
    | "eaten";
  /** Of the site or well, as are the position and the mass. */
  id: bigint;
  position: [number, number];
  mass: number;
  /** The star that collapsed or was eaten, or the satellite that merged. */
  other: bigint;
  otherMass: number;
  otherUserData: bigint;
  /** As in `info()`. */
  time: number;
}

/** A site or well of any kind, as it is drawn. */
export interface Mark {
  id: bigint;
  kind: Kind;
  /** In the catalogue, or -1. */
  row: number;
  position: Vector;
  /** The cube root of its mass, and at least 1. Picking divides distances by it. */
  bulk: number;
  usualSize: number;
  /** The radius to draw it at; 0 for a site. */
  size: number;
  ring: boolean;
  activity: Activity;
  /** 0 if it has no galaxy. */
  galaxyRadius: number;
  /** The side from which its galaxy is seen face on. */
  axis: Vector;
}

export interface ColdStream {
  /** Rows of the catalogue. */
  from: number;
  to: number;
  /** x, y and z of each point. They do not jump at the wrap. */
  points: number[];
}

export const SPRITE_BYTES = 20;

/** The last byte of a sprite. */
export const Role = { hidden: 0, inWeb: 1, inGalaxy: 2, inStream: 3, inTail: 4, unlit: 5 } as const;

export interface Scene {
  /**
   * For each particle, in the order of adding: x, y, z and the spacing of its neighbours as 32-bit floats,
   * then a byte each for red, green, blue and its `Role`.
   */
  sprites: Uint8Array<ArrayBuffer>;
  markArrays: MarkArrays;
  /** The same as objects. They are made when they are first asked for, which is slow if there are many. */
  marks: Mark[];
  streams: ColdStream[];
}
