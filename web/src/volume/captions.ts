/** What is written round the picture: the epoch, the key and the scale bar. */
import type { Color, Kind } from "halowell";

import { block, counted, write } from "../panels/dom";
import { type KeyEntry, showKey } from "../panels/key";
import type { Frame, Source } from "./messages";
import { ageOf, KIND_WORDS, numberOf, type Quantities, redshiftOf } from "./words";

/** In CSS pixels. */
const LONGEST_SCALE_BAR = 120;

const RING: KeyEntry = { paint: "radial-gradient(#0000 45%, #ffc98a 50%)", words: "halo" };
const SATELLITE_RING: KeyEntry = { paint: "radial-gradient(#0000 45%, #7fe3ff 50%)", words: "subhalo" };
const MANY_HUES = "conic-gradient(#f66, #fd5, #6e8, #5cf, #c7f, #f66)";

const paintOf = (color: Color) => `rgb(${color.join(" ")})`;

export function epochOf({ a, scene, catalogue }: Frame, { info }: Source, name: string): string {
  const expands = info.cosmology !== undefined || info.a !== 1;
  return [
    name,
    expands && `redshift ${redshiftOf(a)}`,
    scene.age > 0 && `${ageOf(scene.age)} old`,
    catalogue
      ? counted(catalogue.halos.length, "halo", "halos")
      : counted(info.count, "particle", "particles"),
  ]
    .filter(Boolean)
    .join(" · ");
}

function colorEntries(
  { scene: { key }, coloring }: Frame,
  kinds: Kind[],
  quantities: Quantities,
): KeyEntry[] {
  const ofKind = (kind: Kind) => ({ paint: paintOf(key.ofKinds[kind]), words: KIND_WORDS[kind] });
  if (coloring === "kind") return kinds.map(ofKind);
  const wells = kinds.filter((kind) => kind === "site" || kind.endsWith("well")).map(ofKind);
  if (coloring === "halo")
    return [
      { paint: MANY_HUES, words: "a hue for each halo" },
      { paint: "#292e5c", words: "in no halo" },
      ...wells,
    ];
  const words =
    coloring === "speed"
      ? `speed: 0 to ${quantities.speed(key.high)}`
      : `density: ${numberOf(key.low)} to ${numberOf(key.high)} × the mean`;
  return [{ paint: `linear-gradient(90deg, ${key.ramp.map(paintOf).join()})`, words }, ...wells];
}

export function showColors(frame: Frame, { info }: Source, quantities: Quantities, rings: boolean): void {
  const kinds = (Object.keys(KIND_WORDS) as Kind[]).filter((kind) => info.counts[kind] > 0);
  const marks = (rings && frame.catalogue?.marks) || [];
  showKey([
    ...colorEntries(frame, kinds, quantities),
    ...(marks.length > 0 ? [RING] : []),
    ...(marks.some(({ host }) => host >= 0) ? [SATELLITE_RING] : []),
  ]);
}

/** @param lengthPerPixel in the world's unit, at the depth of the view's centre */
export function showScale(lengthPerPixel: number, quantities: Quantities): void {
  const { length, words } = quantities.scale(LONGEST_SCALE_BAR * lengthPerPixel);
  block("volume-scale-bar").style.width = `${(length / lengthPerPixel).toFixed(1)}px`;
  write("volume-scale-words", words);
}
