/** What a frame shows a player beside the scene: which wells can be handled, and how far they reach. */
import type { Mark } from "halowell";

import type { ShownMark } from "../messages";
import type { Standing } from "./messages";

/** In a field every well's reach is drawn faintly, while there are few enough to tell apart. */
const MOST_CIRCLES = 12;
const FAINT = 0.22;

export function addHandles(shown: ShownMark[], all: Mark[], standing: Standing, reach: number): ShownMark[] {
  const ids = new Set(shown.map(({ id }) => id));
  // A galaxy round a site has no mark to draw, but it can be dragged.
  const sites = all.filter(({ id, galaxyRadius }) => galaxyRadius > 0 && !ids.has(id));
  const faint = standing.isField && standing.wells <= MOST_CIRCLES ? FAINT : 0;
  return [...shown, ...sites].map((mark: ShownMark) => {
    const isWell = mark.kind === "well" || mark.kind === "data_well";
    const strength = mark.row < 0 ? 0 : mark.id === standing.held ? 1 : faint;
    return {
      ...mark,
      flag: mark.flag ?? (isWell ? "well" : undefined),
      reach: strength > 0 ? { radius: reach, strength } : undefined,
    };
  });
}
