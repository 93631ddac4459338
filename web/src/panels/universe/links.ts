/** Links to wells. They are real addresses, so they can be copied or opened in another tab. */
import type { Named } from "../../engine/messages";
import { address } from "../../state/settings";
import { write } from "../dom";

let pickedId: string | undefined;

function dress(link: HTMLAnchorElement): void {
  const query = new URLSearchParams(address());
  query.set("pick", link.dataset.well ?? "");
  link.href = `?${query.toString()}`;
  link.ariaCurrent = link.dataset.well === pickedId ? "true" : null;
}

export function pointTo(link: HTMLAnchorElement, { id, label }: Named): void {
  link.dataset.well = String(id);
  dress(link);
  write(link, label);
}

/** Marks the links to the pick, and brings every link's address up to date. */
export function markPickedLinks(id: bigint | undefined): void {
  pickedId = id?.toString();
  document.querySelectorAll<HTMLAnchorElement>("a[data-well]").forEach(dress);
}

/** A row of a table stands for the link in it. */
function wellAt({ target }: Event): string | undefined {
  if (!(target instanceof Element)) return undefined;
  return (target.closest("tr")?.querySelector("a") ?? target.closest("a"))?.dataset.well;
}

export function onWellLink(follow: (id: bigint) => void): void {
  // Lists are sorted again with every frame, so what counts is the well that was there when the finger came down.
  let pressed: string | undefined;
  document.addEventListener("pointerdown", (event) => (pressed = wellAt(event)));
  document.addEventListener("click", (event) => {
    const id = event.detail > 0 ? pressed : wellAt(event);
    if (id === undefined || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    follow(BigInt(id));
  });
}
