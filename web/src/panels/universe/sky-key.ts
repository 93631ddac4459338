/** What the colours of the game's universe mean. They are those of src/scene and of the shaders. */
import type { Coloring } from "halowell";

import type { Flag } from "../../engine/messages";
import { write } from "../dom";
import { type KeyEntry, showKey } from "../key";

const ring = (color: string) => `radial-gradient(transparent 42%, ${color} 48%)`;

const COLORINGS: Record<Coloring, { entries: KeyEntry[]; more: string }> = {
  density: {
    entries: [
      { paint: "linear-gradient(90deg, #2a3590, #b662d0)", words: "thin to dense matter" },
      { paint: "#ffc06e", words: "galaxy" },
      { paint: "#5fd8f5", words: "stream of gas" },
      { paint: "#ff648c", words: "satellite's tail" },
    ],
    more: "Matter goes from blue to violet as it gathers. Galaxies are gold, the streams that feed them cyan, and satellites' tails rose.",
  },
  motion: {
    entries: [
      {
        paint: "conic-gradient(from calc(90deg + var(--bearing)), #f22, #f2f, #22f, #2ff, #2f2, #ff2, #f22)",
        words: "hue: which way it moves",
      },
      { paint: "linear-gradient(90deg, #333, #fff)", words: "slow to fast" },
    ],
    more: "Matter moves toward the side of the key's wheel that has its hue. Brighter is faster.",
  },
  galaxy: {
    entries: [
      { paint: "conic-gradient(#f66 33%, #6e8 0 67%, #c7f 0)", words: "a colour for each galaxy" },
      { paint: "linear-gradient(90deg, #46528f, #777)", words: "in no galaxy" },
    ],
    more: "Each galaxy's stars share a colour. Matter that no galaxy owns is slate or grey.",
  },
};

const WELL = { paint: ring("#ffc98a"), words: "well" };
const SCAFFOLD = { paint: "#19b39a", words: "dark matter scaffold" };
const FLAGS: Record<Flag, KeyEntry> = {
  satellite: { paint: ring("#b6f36b"), words: "satellite" },
  empty: { paint: ring("#ffffff"), words: "empty well" },
};

export function showSkyKey(coloring: Coloring, scaffold: boolean, flagged: Flag[]): void {
  const { entries, more } = COLORINGS[coloring];
  showKey([...entries, WELL, ...(scaffold ? [SCAFFOLD] : []), ...flagged.map((flag) => FLAGS[flag])]);
  write("coloring-words", scaffold ? `${more} The scaffold is teal.` : more);
}
