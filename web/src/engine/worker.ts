/** Runs a sheet away from the page's thread. */
import type { Frame } from "./messages";
import type { PlayFrame } from "./sandbox/messages";
import { serve } from "./serve";
import { Session } from "./session";

serve(
  (halowell) => new Session(halowell),
  (method, value) => {
    if (method === "play") return [(value as PlayFrame).frame.stars.buffer];
    return method === "frame" ? [(value as Frame).stars.buffer] : [];
  },
);
