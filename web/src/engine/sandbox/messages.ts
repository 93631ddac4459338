/** What the page and its worker say to each other about a world that is played in. */
import type { WorldInfo } from "halowell";

import type { Frame, Sheet } from "../messages";

/** In cells. It may lie past the world's sides. */
export type Place = [x: number, y: number];

/** What a player starts from: the universe that is being watched, an empty field, or a saved world. */
export type Start = "universe" | "field" | { bytes: Uint8Array; unsaved: boolean };

export interface Stroke {
  points: Place[];
  /** In cells. */
  radius: number;
}

/** Each edit runs from a "begin" to the next, and is undone as a whole. */
export type Action =
  | { type: "start"; from: Start }
  | { type: "begin" | "cancel" | "undo" | "redo" }
  /** The new well is held. Its `size` multiplies the usual mass. */
  | { type: "drop"; at: Place; size: number }
  | { type: "grab" | "remove"; id: bigint }
  | { type: "move"; to: Place }
  /** In cells a second. */
  | { type: "release"; velocity: Place }
  | ({ type: "paint"; count: number } & Stroke)
  | ({ type: "erase" } & Stroke);

export interface Standing {
  isField: boolean;
  /** Whether it is anything but a new field or a copy of the watched universe. */
  isChanged: boolean;
  /** Whether it has edits that no file holds. */
  unsaved: boolean;
  canUndo: boolean;
  canRedo: boolean;
  wells: number;
  stars: number;
  /** The well that is held, or still gliding. */
  held: bigint | undefined;
}

export interface PlayFrame {
  frame: Frame;
  standing: Standing;
  /** The held well's name, and what it owns. */
  holding: string | undefined;
  /** Only when the world is not the one of the last frame. */
  sheet: Sheet | undefined;
  /** Why actions or steps were refused. */
  refusals: string[];
}

export interface SandboxService {
  /** Tries out a saved world, and fails if it is damaged. */
  inspect(bytes: Uint8Array): WorldInfo;
  act(actions: Action[]): void;
  play(seconds: number, look: Frame["look"]): PlayFrame;
  /** The player's world, also while the universe is being watched. */
  save(toFile: boolean): { bytes: Uint8Array<ArrayBuffer>; unsaved: boolean };
}
