/** Runs a sheet away from the page's thread. */
import type { Frame } from "./messages";
import { serve } from "./serve";
import { Session } from "./session";

serve(
  (halowell) => new Session(halowell),
  (method, value) => (method === "frame" ? [(value as Frame).stars.buffer] : []),
);
