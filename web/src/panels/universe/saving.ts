/** The buttons that save the picture and the catalogue. Both are of the frame on the screen, whatever the worker is at. */
import type { Frame, Universe } from "../../engine/messages";
import type { View } from "../../view/view";
import { button, download } from "../dom";

/** @param universe none for a world that has been played in */
export function offerToSave(universe: Universe | undefined, { a, census }: Frame, view: View): void {
  const name = universe ? `halowell-seed${String(universe.recipe.seed)}-a${a.toFixed(3)}` : "halowell-play";
  button("save-picture").disabled = false;
  button("save-picture").onclick = async () => {
    const picture = await view.picture();
    if (picture) download(`${name}.png`, picture);
  };
  button("save-catalogue").disabled = !census;
  button("save-catalogue").onclick = () => {
    if (census) download(`${name}.csv`, new Blob([census.csv], { type: "text/csv" }));
  };
}
