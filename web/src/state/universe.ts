/** The settings of the game's universe: which it is, the moment, the pick, and how it is shown. */
import type { Coloring, Preset } from "halowell";

import { bigWhole, decimal, FLAG, type Format, LARGEST_ID, oneOf, whole } from "./formats";
import { Setting } from "./settings";

const setting = <T>(name: string, format: Format<T>, fallback: T) =>
  new Setting(name, format, fallback, ["watch", "play"]);

const optional = <T>(name: string, format: Format<T>) => setting<T | undefined>(name, format, undefined);

/** What is left out is the preset's, or the device's. */
export const recipe = {
  level: optional("level", whole(1, 1000)),
  stars: optional("stars", whole(1000, 4_000_000)),
  seed: optional("seed", bigWhole(0n, LARGEST_ID)),
  preset: optional<Preset>("preset", oneOf("desktop", "phone")),
  block: optional("block", whole(1, 16)),
};

/** A scale factor. Without one the universe plays from its start. */
export const moment = optional("moment", decimal(0, 1));
export const pick = new Setting<bigint | undefined>("pick", bigWhole(0n, LARGEST_ID), undefined, ["watch"]);

const COLORINGS = oneOf<Coloring>("density", "motion", "galaxy");
export const coloring = new Setting("color", COLORINGS, "density", ["watch"]);
/** Play is about who owns what, so it starts with a colour for each galaxy. */
export const playColoring = new Setting("color", COLORINGS, "galaxy", ["play"]);
export const scaffold = setting("scaffold", FLAG, false);
export const markSatellites = setting("satellites", FLAG, false);
export const markEmpty = setting("empty", FLAG, false);
export const listed = setting("list", oneOf("galaxies", "satellites", "empty"), "galaxies");
export const speed = setting<number>("speed", oneOf(0.25, 0.5, 1, 2, 4, 8), 1);
export const quiet = setting("quiet", FLAG, false);
