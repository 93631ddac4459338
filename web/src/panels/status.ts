/** The line under the title: what is shown, or what is being waited for. */
import { block, element, write } from "./dom";

const bar = () => element("progress", HTMLProgressElement);

export function showStatus(words: string): void {
  write("epoch", words);
  bar().hidden = true;
}

/** @param part from 0 to 1, if it is known */
export function showProgress(words: string, part?: number): void {
  write("epoch", words);
  bar().hidden = false;
  // The styles own the wait after which a stall is reported, since that must work when no script has loaded.
  for (const wait of block("stalled").getAnimations()) wait.currentTime = 0;
  if (part === undefined) bar().removeAttribute("value");
  else bar().value = part;
}
