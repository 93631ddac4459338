/** What the card and the drawer show, gathered from the index. */
import type { Galaxy, Halowell, LifeEvent, Mark, World } from "halowell";

import { across } from "../view/torus";
import type { Aim, Census, Entry, Look, Picked, Sheet, ShownMark } from "./messages";

/** In cells. A field may start with no stars, so it is lit as a desktop's universe is. */
const WIDEST_SPACING = 0.5;

/** Only in a universe is a velocity not in cells a second. */
export const isField = (world: World) => world.info().velocityScale === 1;

export function sheetOf(halowell: Halowell, world: World): Sheet {
  const { size, counts } = world.info();
  const spacing = Math.sqrt((size[0] * size[1]) / Math.max(counts.star + counts.gas + counts.diffuse, 1));
  const [kinds, dark] = [world.read("kinds"), halowell.kinds.indexOf("dark")];
  return {
    size: [size[0], size[1]],
    spacing: isField(world) ? Math.min(spacing, WIDEST_SPACING) : spacing,
    scaffold: world.read("positions").filter((_, i) => kinds[i >> 1] === dark),
  };
}

/** The well that this one has merged into, or itself, and the last merger on the way there. */
export function heirOf(world: World, id: bigint): { heir: bigint; merger?: LifeEvent } {
  let found: ReturnType<typeof heirOf> = { heir: id };
  for (const event of world.events())
    if (event.kind === "merger" && event.other === found.heir) found = { heir: event.id, merger: event };
  return found;
}

/** @param merger the one that handed the pick on to this well, if any did */
export function describe(halowell: Halowell, world: World, mark: Mark, merger?: LifeEvent): Picked {
  const named = ({ id }: Galaxy | Mark) => ({ id, label: halowell.label(id) });
  const rows = world.index.galaxies();
  const galaxy = rows[mark.row];
  const host = galaxy && rows[galaxy.host];
  const last = merger ?? world.events().findLast(({ kind, id }) => kind === "merger" && id === mark.id);
  return {
    ...named(mark),
    mark,
    words: world.stage.banner(mark),
    galaxy,
    host: host && { ...host, ...named(host) },
    satellites: galaxy ? rows.filter((row) => row.host === mark.row).map(named) : [],
    merger: last && { label: halowell.label(last.other), a: last.a },
    summary: world.index.summary(),
  };
}

/** Those that have a size, those of the pick and its host, and those that are to be flagged. */
export function marksToShow(world: World, marks: Mark[], look: Look, picked?: Picked): ShownMark[] {
  const rows = look.flagged.length > 0 ? world.index.galaxies() : [];
  return marks.flatMap((mark): ShownMark[] => {
    const flag = look.flagged.find((status) => status === rows[mark.row]?.status);
    if (flag) return [{ ...mark, flag }];
    return mark.size > 0 || mark.id === picked?.id || mark.id === picked?.host?.id ? [mark] : [];
  });
}

/** The nearest flagged mark within the finger. The scene knows nothing of flags, and would give the galaxy under one. */
export function flaggedAt(world: World, marks: ShownMark[], { point, finger }: Aim): Mark | undefined {
  const { size } = world.info();
  const distanceTo = ({ position }: Mark) =>
    Math.hypot(across(point[0], position[0], size[0]), across(point[1], position[1], size[1]));
  return marks
    .filter((mark) => mark.flag && distanceTo(mark) <= finger)
    .sort((first, second) => distanceTo(first) - distanceTo(second))[0];
}

export function censusOf(halowell: Halowell, world: World): Census {
  const rows = world.index.galaxies();
  const wells = rows.map(({ id, kind, status, type, bodies, galaxyMass }): Entry => ({
    id,
    label: halowell.label(id),
    kind,
    status,
    type,
    bodies,
    galaxyMass,
    satellites: 0,
    host: "",
  }));
  rows.forEach((row, i) => {
    const [satellite, host] = [wells[i], wells[row.host]];
    if (!satellite || !host) return;
    host.satellites++;
    satellite.host = host.label;
  });
  return { summary: world.index.summary(), wells, csv: world.index.csv() };
}
