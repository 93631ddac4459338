/** The level, seed and star count of the next universe. */
import type { Recipe } from "../../engine/messages";
import { randomSeed } from "../../state/formats";
import { recipe as settings } from "../../state/universe";
import { button, element } from "../dom";

const NAMES = ["level", "seed", "stars"] as const;

const form = () => element("recipe", HTMLFormElement);
const field = (name: (typeof NAMES)[number]) => form().elements.namedItem(name) as HTMLInputElement;

export function showRecipe(recipe: Recipe): void {
  for (const name of NAMES) field(name).value = String(recipe[name]);
  checkFields();
}

function checkFields(): void {
  for (const name of NAMES)
    field(name).setCustomValidity(
      settings[name].format.parse(field(name).value) === undefined
        ? `Give ${settings[name].format.rule}.`
        : "",
    );
}

export function onRecipe(begin: (change: Partial<Recipe>) => void): void {
  form().oninput = checkFields;
  form().onsubmit = (event) => {
    event.preventDefault();
    begin({
      level: settings.level.format.parse(field("level").value),
      seed: settings.seed.format.parse(field("seed").value),
      stars: settings.stars.format.parse(field("stars").value),
    });
  };
  button("another").onclick = () => {
    field("seed").value = String(randomSeed());
    checkFields();
    form().requestSubmit();
  };
}
