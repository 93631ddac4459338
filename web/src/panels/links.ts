/** Links to wells. They are real addresses, so they can be copied or opened in another tab. */
import type { Named } from "../engine/messages";
import { address as pageAddress } from "../state/settings";
import { write } from "./dom";

function address(link: HTMLAnchorElement): void {
  const query = new URLSearchParams(pageAddress());
  query.set("pick", link.dataset.well ?? "");
  link.href = `?${query.toString()}`;
}

export function pointTo(link: HTMLAnchorElement, { id, label }: Named): void {
  link.dataset.well = String(id);
  address(link);
  write(link, label);
}

/** The page's address changes after the frame that the links came with. */
export function readdressLinks(): void {
  document.querySelectorAll<HTMLAnchorElement>("a[data-well]").forEach(address);
}

export function onWellLink(follow: (id: bigint) => void): void {
  document.addEventListener("click", (event) => {
    const id = event.target instanceof HTMLAnchorElement ? event.target.dataset.well : undefined;
    if (id === undefined || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    follow(BigInt(id));
  });
}
