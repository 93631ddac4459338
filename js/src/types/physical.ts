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
}

export interface Halo {
  /** Of its densest member. */
  position: Vector;
  /** Of its centre of mass. */
  velocity: Vector;
  mass: number;
  members: number;
}

export interface Halos {
  /** Heaviest first. */
  halos: Halo[];
  /** For every particle, in the order of adding: its halo's place in `halos`, or -1. */
  haloOf: Int32Array;
  linkLength: number;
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
  /** The galaxies of the last `index.refresh`, which is the default, or the halos of the last `halos`. */
  of?: "galaxies" | "halos";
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
