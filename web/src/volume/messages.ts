/** What passes between the page and the worker that holds a volume. */
import type { VolumeColoring, VolumeMarks, VolumeScene, WorldInfo } from "halowell";

export interface Recipe {
  seed: bigint;
  /** Across each side. */
  particles: number;
  /** In Mpc/h. */
  box: number;
  omegaMatter: number;
  sigma8: number;
  hubble: number;
  spectralIndex: number;
}

/** A volume as it was made or opened. */
export interface Source {
  info: WorldInfo;
  /** Whether it has a timeline, from `info.a` to 1. */
  runs: boolean;
}

export interface Wish {
  coloring: VolumeColoring;
  /** The scale factor to go toward. Without one the volume stays, and its halos and subhalos are found. */
  toward?: number;
  /** Whether it may take several steps, and not only one. */
  hurry?: boolean;
}

export interface Frame {
  scene: VolumeScene;
  coloring: VolumeColoring;
  a: number;
  /** Whether it is at the scale factor that was wished for. */
  arrived: boolean;
  /** Whether it is the same as the last frame, or a single step on. */
  follows: boolean;
  catalogue?: VolumeMarks;
  memoryBytes: number;
}
