/** A plain explanation in place of a black page. */
import { block, element, write } from "./dom";

const TROUBLES = {
  webgl: [
    "This browser cannot draw the universe",
    "Halowell needs WebGL2, with floating-point pictures. Turn on hardware acceleration in the browser's settings, or try another browser.",
  ],
  context: [
    "The graphics have stopped",
    "The browser took the WebGL context away, as it may when graphics memory runs short. The universe goes on if it comes back.",
  ],
  memory: [
    "There is not enough memory",
    "This universe needs more memory than the browser will give. Close other tabs, or start a smaller one.",
  ],
  webassembly: [
    "This browser cannot run the engine",
    "Halowell needs WebAssembly with SIMD. Update the browser, or try another.",
  ],
  download: [
    "The engine did not load",
    "One of the page's files did not arrive, or was not allowed to run. Check the connection.",
  ],
  other: ["The engine has stopped", "Something went wrong that should not have."],
} as const;

export function showTrouble(trouble: keyof typeof TROUBLES, detail = ""): void {
  const [title, words] = TROUBLES[trouble];
  const link = element("trouble-link", HTMLAnchorElement);
  write("trouble-title", title);
  write("trouble-words", trouble === "other" ? `${words} ${detail}` : words);
  write(link, trouble === "memory" ? "Start a small universe" : "Load the page again");
  link.href = trouble === "memory" ? "?preset=phone" : "";
  setTroubled(true);
}

export function setTroubled(troubled: boolean): void {
  block("trouble").hidden = !troubled;
  block("screen").inert = block("skies").inert = troubled;
}
