/** Starts the page if this browser can, and says why if it cannot. */
import { EngineError } from "./engine/client";
import { Page } from "./page";
import { element } from "./panels/dom";
import { setTroubled, showTrouble } from "./panels/trouble";
import { contextOf } from "./view/renderer";

const OWN_SCRIPTS = import.meta.url.replace(/[^/]*$/, "");

function explain(error: unknown): void {
  if (error instanceof EngineError) showTrouble(error.failure, error.message);
  // Extensions and in-app browsers put scripts of their own in a page, whose errors do it no harm.
  else if (error instanceof Error && error.stack?.includes(OWN_SCRIPTS))
    showTrouble(error instanceof RangeError ? "memory" : "other", String(error));
}

addEventListener("error", ({ error }) => explain(error));
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof EngineError) event.preventDefault();
  explain(event.reason);
});

addEventListener("vite:preloadError", () => showTrouble("download"));
document.body.dataset.started = "true";

// These do not bubble, and any mode's canvas may have them.
addEventListener("webglcontextlost", () => showTrouble("context"), true);
addEventListener("webglcontextrestored", () => setTroubled(false), true);

const canvas = element("sky", HTMLCanvasElement);
if (contextOf(canvas)) new Page(canvas);
else showTrouble("webgl");
