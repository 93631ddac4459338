/** The line under the title: what is shown, or what is being waited for. */
import { element, write } from "./dom";

const bar = () => element("progress", HTMLProgressElement);

export function showStatus(words: string): void {
  write("epoch", words);
  bar().hidden = true;
}

/** @param part from 0 to 1, if it is known */
export function showProgress(words: string, part?: number): void {
  write("epoch", words);
  bar().hidden = false;
  if (part === undefined) bar().removeAttribute("value");
  else bar().value = part;
}
