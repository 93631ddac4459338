/** The settings of a ΛCDM box: which it is, the moment, the pick, and how it is shown. */
import type { VolumeColoring } from "halowell";

import { presetForScreen, thisMachine } from "../device";
import { bigWhole, decimal, FLAG, type Format, LARGEST_ID, oneOf, whole } from "../state/formats";
import { Setting } from "../state/settings";
import type { Recipe } from "./messages";

const setting = <T>(name: string, format: Format<T>, fallback: T) =>
  new Setting(name, format, fallback, ["volume"]);
const optional = <T>(name: string, format: Format<T>) => setting<T | undefined>(name, format, undefined);

/** The cosmology is Planck's by default. A link always names the particles, which otherwise suit the device. */
export const recipe = {
  particles: optional("particles", whole(8, 128)),
  box: setting("box", decimal(10, 300), 40),
  seed: setting("seed", bigWhole(0n, LARGEST_ID), 1n),
  omegaMatter: setting("omega-m", decimal(0.1, 1), 0.3153),
  sigma8: setting("sigma8", decimal(0.3, 1.5), 0.8111),
  hubble: setting("hubble", decimal(0.5, 0.9), 0.6736),
  spectralIndex: setting("ns", decimal(0.6, 1.4), 0.9649),
};

/** A scale factor. Without one the box plays from its start. */
export const moment = optional("moment", decimal(0, 1));

/** A place among the marks of that moment. */
export const pick = optional("pick", whole(0, 2 ** 31 - 1));

export const coloring = setting<VolumeColoring>(
  "color",
  oneOf("density", "speed", "halo", "kind"),
  "density",
);
export const slice = setting("slice", FLAG, false);
export const rings = setting("rings", FLAG, true);

/** So many that the box forms in about a minute. The engine has threads only in an isolated page. */
function particlesForDevice(): number {
  const cores = crossOriginIsolated ? thisMachine().cores : 1;
  if (presetForScreen() === "phone") return cores >= 4 ? 40 : 32;
  return cores >= 8 ? 64 : cores >= 4 ? 48 : 40;
}

export function chosenRecipe(): Recipe {
  const values = Object.entries(recipe).map(([name, { value }]) => [name, value]);
  return {
    ...(Object.fromEntries(values) as Recipe),
    particles: recipe.particles.value ?? particlesForDevice(),
  };
}
