/** Runs a volume away from the page's thread. */
import { serve } from "../engine/serve";
import type { Frame } from "./messages";
import { Session } from "./session";

serve(
  (halowell) => new Session(halowell),
  (method, value) => (method === "frame" ? [(value as Frame).scene.sprites.buffer] : []),
);
