/** The sliders and fields of the box's recipe. Each change starts a new box, and Back returns to the one before. */
import { button, element, make, write } from "../panels/dom";
import { showNotice } from "../panels/notices";
import { randomSeed } from "../state/formats";
import { navigate, observe, type Setting } from "../state/settings";
import { chosenRecipe, moment, pick, recipe } from "./settings";

const PARTICLE_COUNTS = [24, 32, 40, 48, 64, 80, 96, 128];

const { omegaMatter, sigma8, spectralIndex, hubble } = recipe;

function control(name: string): HTMLInputElement | HTMLSelectElement {
  return element(`volume-${name}`, name === "particles" ? HTMLSelectElement : (HTMLInputElement as never));
}

function showRecipe(): void {
  const chosen = chosenRecipe();
  control("particles").replaceChildren(
    ...[...new Set([...PARTICLE_COUNTS, chosen.particles])]
      .sort((first, second) => first - second)
      .map((count) => make("option", { value: String(count) }, `${String(count)}³`)),
  );
  for (const [name, value] of Object.entries(chosen)) {
    control(name).value = String(value);
    const output = control(name).parentElement?.querySelector("output");
    if (output) write(output, String(value));
  }
}

/** @param restart is called after a choice that leaves the recipe as it was, to bring its box back */
export function setUpRecipeForm(restart: () => void): void {
  const choose = (change: () => void) => {
    navigate(() => {
      change();
      moment.set(undefined);
      pick.set(undefined);
    });
    restart();
  };
  for (const [name, setting] of Object.entries<Setting<unknown>>(recipe)) {
    const field = control(name);
    const output = field.parentElement?.querySelector("output");
    field.autocomplete = "off";
    field.oninput = () => output && write(output, field.value);
    field.onchange = () => {
      const value = setting.format.parse(field.value);
      if (value === undefined) showNotice(`The ${setting.name} must be ${setting.format.rule}.`);
      else choose(() => setting.set(value));
      showRecipe();
    };
  }
  button("volume-another").onclick = () => choose(() => recipe.seed.set(randomSeed()));
  button("volume-planck").onclick = () =>
    choose(() => [omegaMatter, sigma8, spectralIndex, hubble].forEach((each) => each.set(each.fallback)));
  observe(Object.values(recipe), showRecipe);
}
