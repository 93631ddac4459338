import type { ModeName } from "../state/settings";
import { block } from "./dom";

/**
 * Puts a mode's own markup into the page, where it is shown in that mode alone. Each element at its top names its place
 * with `data-slot`: "skies" for a canvas, "cards", "tools" above the bar, "sections" in the drawer, or "guide" in the help.
 * @param markup a file of the page's source, never a visitor's text
 */
export function mount(mode: ModeName | `${ModeName} ${ModeName}`, markup: string): void {
  const template = Object.assign(document.createElement("template"), { innerHTML: markup });
  for (const part of template.content.querySelectorAll<HTMLElement>("[data-slot]")) {
    part.dataset.modes ??= mode;
    block(part.dataset.slot ?? "").append(part);
  }
}
