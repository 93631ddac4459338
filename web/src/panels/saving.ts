/** The buttons that save the picture and the catalogue. */
import type { Engine } from "../engine/client";
import type { Player } from "../player";
import type { View } from "../view/view";
import { button, download } from "./dom";

export function onSave(player: Player, view: View, engine: Engine): void {
  const nameAt = (a: number) => `halowell-seed${String(player.universe?.recipe.seed)}-a${a.toFixed(3)}`;
  button("save-picture").onclick = async () => {
    const picture = await view.picture(player.blend);
    if (picture) download(`${nameAt(player.frame?.a ?? 0)}.png`, picture);
  };
  button("save-catalogue").onclick = async () => {
    const { a, csv } = await engine.call("catalogue");
    download(`${nameAt(a)}.csv`, new Blob([csv], { type: "text/csv" }));
  };
}
