/** Cosmological volumes, and what is measured of a world. */
import type { CosmologyOptions, Id, Kind, Vector } from "./common.js";

export interface CosmosOptions extends CosmologyOptions {
  /** The cube's side in Mpc/h. The default is 100. */
  box?: number;
  /** How many across each side. The default is 64. */
  particles?: number;
  seed?: Id;
  omegaBaryon?: number;
  spectralIndex?: number;
  sigma8?: number;
  startRedshift?: number;
  /** Fixes every mode's amplitude at the spectrum's own. */
  fixed?: boolean;
  /** Inverts the phase of every mode. */
  paired?: boolean;
  /** k in h/Mpc and the linear P(k) at z = 0, in rising k, in place of Eisenstein and Hu's spectrum. */
  spectrum?: readonly (readonly [number, number])[];
  /** The rms force error. */
  accuracy?: number;
}

export interface ExpansionOptions extends CosmologyOptions {
  /** The scale factor at which the particles stand. */
  a: number;
}

/** In the world's units of mass and velocity; peculiar where space expands. */
export interface Energy {
  kinetic: number;
  /** Over all periodic images, with the mean density taken away. */
  potential: number;
  momentum: Vector;
}

export interface HalosOptions {
  /** The kinds that are linked: by default the dark matter if there is any, else the stars. */
  bodies?: readonly ("star" | "gas" | "dark")[];
  /** The linking length in mean spacings. The default is 0.2. */
  link?: number;
  /** Or in the world's unit of length. */
  linkLength?: number;
  /** That of a cut-out, over which the mean spacing is taken. */
  volume?: number;
  /** The default is 32. */
  minMembers?: number;
  /** Saves time by leaving out what is measured in spheres. */
  groupsOnly?: boolean;
}

export interface MassesByKind {
  darkMass: number;
  gasMass: number;
  starMass: number;
  blackHoleMass: number;
}

/** From `m200c` on, each is of all the particles in a sphere about the position, and NaN where it cannot be known. */
export interface Halo extends MassesByKind {
  /** Of the densest member of its main body. */
  position: Vector;
  /** Of its centre of mass. */
  velocity: Vector;
  mass: number;
  members: number;
  /** The sphere whose mean density is 200 times the critical density. */
  m200c: number;
  r200c: number;
  /** 200 times the universe's mean. */
  m200m: number;
  r200m: number;
  m500c: number;
  r500c: number;
  /** Bryan and Norman's virial density. */
  mvir: number;
  rvir: number;
  /** The greatest circular velocity, and its radius. */
  vmax: number;
  rmax: number;
  /** The NFW profile's. */
  concentration: number;
  /** Bullock's. */
  spin: number;
  /** In one dimension. */
  velocityDispersion: number;
}

export interface Halos {
  /** Heaviest first. */
  halos: Halo[];
  /** For every particle, in the order of adding: its halo's place in `halos`, or -1. */
  haloOf: Int32Array;
  linkLength: number;
}

export interface SubhalosOptions extends Omit<HalosOptions, "groupsOnly"> {
  /** For the binding energies. The default is each particle's own. */
  softening?: number;
  /** The fewest particles of a subhalo. The default is 20. */
  minBound?: number;
}

/** Masses and radii are of its own bound particles, without those of the subhalos inside it. */
export interface Subhalo extends MassesByKind {
  /** Its halo's place in what `halos` gives for the same linking. */
  halo: number;
  /** The place of the subhalo that it is inside; -1 for a central. */
  parent: number;
  /** Whether it is the main subhalo of its halo. The others are satellites. */
  central: boolean;
  /** Of the member with the lowest potential. */
  position: Vector;
  velocity: Vector;
  mass: number;
  members: number;
  mostBoundId: bigint;
  /** The greatest circular velocity, and its radius. */
  vmax: number;
  rmax: number;
  halfMassRadius: number;
  starHalfMassRadius: number;
  /** Within 30 physical kpc; NaN if that length is unknown. */
  starMass30kpc: number;
  /** In one dimension. */
  velocityDispersion: number;
  /** For a unit of mass, in physical lengths. */
  angularMomentum: Vector;
  /** Whether it has stars, but less mass in them than `dwarfLine`. */
  dwarf: boolean;
}

export interface Subhalos {
  /** Halo by halo: its central, and then its satellites, heaviest first. */
  subhalos: Subhalo[];
  /** For every particle, in the order of adding: its place in `subhalos`, or -1. */
  subhaloOf: Int32Array;
  /** Of the galaxies' stellar masses, as in the index; 0 without stars. */
  knee: number;
  dwarfLine: number;
}

export interface PowerOptions {
  /** By default all but the sites. */
  kinds?: readonly Kind[];
  /** Nodes across the longest side, an even number. */
  mesh?: number;
  shotNoise?: "auto" | "subtract" | "keep";
}

export interface PowerBin {
  /** The mean over its modes, in radians for a unit of length. */
  k: number;
  power: number;
  /** With the shot noise left in. */
  rawPower: number;
  modes: number;
  /** Whether k is past the particles' Nyquist wave number, where they no longer resolve the field. */
  pastNyquist: boolean;
}

export interface Power {
  /** One fundamental mode apart. */
  bins: PowerBin[];
  /** Of as many particles at random. */
  shotNoise: number;
  /** Whether that was taken off `power`. */
  subtracted: boolean;
  /** The particles' Nyquist wave number: π over their mean spacing. */
  nyquistK: number;
  mesh: number;
}

export interface MassFunctionOptions {
  /** The galaxies of the last `index.refresh`, which is the default, or what the last `halos` or `subhalos` found. */
  of?: "galaxies" | "halos" | "subhalos";
  /** Which of a halo's or subhalo's masses. By default it is `mass`, or the subhalos' `star_mass` if any has stars. */
  mass?:
    | "mass"
    | "dark_mass"
    | "gas_mass"
    | "star_mass"
    | "black_hole_mass"
    | "star_mass_30kpc"
    | "m200c"
    | "m200m"
    | "m500c"
    | "mvir";
  /** That of a cut-out. */
  volume?: number;
}

export interface MassBin {
  /** Midway in the logarithm. */
  mass: number;
  massLow: number;
  massHigh: number;
  count: number;
  /** In a unit of volume, for each dex of mass. */
  numberDensity: number;
  /** Its Poisson error. */
  error: number;
}

export interface MassFunction {
  bins: MassBin[];
  volume: number;
}
