import type { Galaxy } from "halowell";

import type { Picked } from "../../engine/messages";
import { block, fill, rough, whole, write } from "../dom";
import { pointTo } from "./links";
import { makeRovingLink } from "../roving";

const ACTIVITIES = { quiet: "quiet", seyfert: "Seyfert", quasar: "quasar" };

/** Writes a word that opens its own explanation. */
function writeTerm(id: string, text: string, term: string): void {
  write(id, text);
  block(id).dataset.term = term;
}

function showFacts(
  { type, status, kind, bodies, galaxyMass, haloRadius, activity }: Galaxy,
  knee: number,
): void {
  writeTerm("card-type", type || (status === "empty" ? `empty ${kind}` : status), type || status);
  write("card-stars", whole.format(bodies));
  write("card-mass", bodies ? `${rough.format(galaxyMass / knee)} × the` : "none in stars");
  block("card-knee").hidden = !bodies;
  write("card-radius", `${haloRadius.toFixed(1)} cells`);
  if (kind === "site") writeTerm("card-activity", "a site: no well yet", "site");
  else writeTerm("card-activity", ACTIVITIES[activity], "seyfert");
}

function showLegend({ host, label, summary }: Picked): void {
  const owner = host?.label ?? label;
  write(
    "legend-own",
    `The stars of ${host ? `its host, ${owner}` : owner}. Those outside the reach came from its satellites, or flow in its streams.`,
  );
  write(
    "legend-reach",
    `The reach of ${owner}, ${rough.format(summary.reach)} cells: a star in here is its own if no other well pulls harder.`,
  );
  write("legend-halo", `The halo radius of ${owner}: lighter halos in here are its satellites.`);
}

export function showCard(picked: Picked | undefined, why: boolean): void {
  block("card").hidden = !picked;
  block("legend").hidden = !why || !picked?.galaxy;
  if (!picked) return;
  const { galaxy, host, satellites, merger } = picked;
  write("card-label", picked.label);
  block("facts").hidden = why || !galaxy;
  block("why").hidden = block("kin").hidden = !galaxy;
  block("card-remnant").hidden = galaxy !== undefined;
  block("card-merger").hidden = why || !merger;
  if (merger) write("card-merger", `${merger.label} merged into it at ${whole.format(100 * merger.a)}%.`);
  if (galaxy) showFacts(galaxy, picked.summary.knee);
  write(
    "kin-title",
    host ? "Host" : `Satellites: ${satellites.length ? whole.format(satellites.length) : "none"}`,
  );
  const links = block("kin-links");
  fill(links, host ? [host] : satellites, () => makeRovingLink(links), pointTo);
  showLegend(picked);
}

export function showBanner(picked: Picked | undefined, invitation: string): void {
  write("banner-label", picked?.label ?? "");
  write("banner-words", picked?.words ?? invitation);
  block("banner").classList.toggle("silent", !picked && !invitation);
}
