/** The card of the picked halo or subhalo, and the list of halos. */
import type { Halo, Subhalo, VolumeMark, VolumeMarks } from "halowell";

import { block, button, counted, fill, make, whole, write } from "../panels/dom";
import { makeRovingLink } from "../panels/roving";
import { numberOf, type Quantities } from "./words";

const ROWS_PER_PAGE = 25;

type Fact = [name: string, value: number | undefined, spell: (value: number) => string, term?: string];

/** Halos are numbered from 1 by mass, and so are the satellites of each. */
export function labelOf({ marks }: VolumeMarks, place: number): string {
  const { halo = 0, host = -1 } = marks[place] ?? {};
  return host < 0 ? `Halo ${String(halo + 1)}` : `Subhalo ${String(halo + 1)}.${String(place - host)}`;
}

/** With a term, the word opens the guide there. */
function termOf(word: string, term?: string): HTMLElement | string {
  if (!term) return word;
  const opener = make("button", {}, word);
  opener.dataset.term = `volume-${term}`;
  return opener;
}

export class Catalogue {
  private found?: VolumeMarks;
  private picked?: number;
  private rows = ROWS_PER_PAGE;
  private quantities?: Quantities;

  /** @param visit is given the mark of a row or a link that was chosen */
  constructor(private readonly visit: (mark: number) => void) {
    button("volume-more").onclick = () => {
      this.rows += 4 * ROWS_PER_PAGE;
      this.showList();
    };
  }

  show(found: VolumeMarks | undefined, picked: number | undefined, quantities: Quantities): void {
    this.found = found;
    this.picked = picked;
    this.quantities = quantities;
    this.showList();
    const mark = found?.marks[picked ?? -1];
    block("volume-card").hidden = !mark;
    if (found && mark && picked !== undefined) this.showCard(found, mark, picked, quantities);
  }

  private showList(): void {
    const { marks = [], halos = [] } = this.found ?? {};
    const places = [...marks.keys()].filter((place) => marks[place]?.host === -1);
    const pickedHalo = marks[this.picked ?? -1]?.halo;
    const satellites = counted(marks.length - places.length, "subhalo", "subhalos");
    write(
      "volume-census",
      this.found
        ? `${counted(halos.length, "halo", "halos")} of 32 particles or more, with ${satellites}.`
        : "Pause, and the halos are found.",
    );
    block("volume-list").hidden = places.length === 0;
    button("volume-more").hidden = places.length <= this.rows;
    fill(
      block("volume-rows"),
      [...places.slice(0, this.rows).entries()],
      () => make("tr", {}, make("td", {}, make("button")), make("td"), make("td")),
      (row, [halo, place]) => {
        const texts = [
          `Halo ${String(halo + 1)}`,
          this.quantities?.mass(halos[halo]?.mass ?? 0) ?? "",
          whole.format(marks[place]?.satellites ?? 0),
        ];
        [...row.cells].forEach((cell, i) => write(cell.firstElementChild ?? cell, texts[i] ?? ""));
        row.ariaCurrent = halo === pickedHalo ? "true" : null;
        row.onclick = () => this.visit(place);
      },
    );
  }

  private showCard(found: VolumeMarks, mark: VolumeMark, place: number, quantities: Quantities): void {
    const isSatellite = mark.host >= 0;
    write("volume-label", labelOf(found, place));
    write(
      "volume-about",
      isSatellite
        ? `A smaller halo that fell into ${labelOf(found, mark.host)}, and still holds together by its own gravity.`
        : "Matter that has fallen together and is held by its own gravity. Galaxies form at the centres of halos.",
    );
    const measured = isSatellite ? found.subhalos[mark.subhalo] : found.halos[mark.halo];
    const facts = measured ? factsOf(measured, quantities) : [];
    block("volume-facts").replaceChildren(
      ...facts.flatMap(([name, value = 0, spell, term]) =>
        value > 0 ? [make("div", {}, make("dt", {}, termOf(name, term)), make("dd", {}, spell(value)))] : [],
      ),
    );
    const kin = isSatellite ? [mark.host] : Array.from({ length: mark.satellites }, (_, i) => place + 1 + i);
    write(
      "volume-kin-title",
      isSatellite ? "Host" : `Subhalos: ${kin.length ? whole.format(kin.length) : "none"}`,
    );
    const links = block("volume-kin");
    fill(
      links,
      kin,
      () => Object.assign(makeRovingLink(links), { href: "" }),
      (link, other) => {
        write(link, labelOf(found, other).replace("Subhalo ", ""));
        link.onclick = (event) => {
          event.preventDefault();
          this.visit(other);
        };
      },
    );
  }
}

/** One that is 0 or could not be measured is not shown. */
function factsOf(measured: Partial<Halo & Subhalo>, quantities: Quantities): Fact[] {
  const mass = (value: number) => quantities.mass(value);
  const length = (value: number) => quantities.length(value);
  return [
    [measured.halfMassRadius === undefined ? "Mass" : "Bound mass", measured.mass, mass, "units"],
    ["Particles", measured.members, (value) => whole.format(value)],
    ["M200c", measured.m200c, mass, "sphere"],
    ["R200c", measured.r200c, length, "sphere"],
    ["Half-mass radius", measured.halfMassRadius, length],
    ["Fastest orbit", measured.vmax, (value) => quantities.speed(value), "vmax"],
    ["Concentration", measured.concentration, numberOf, "concentration"],
    ["Spin", measured.spin, numberOf, "spin"],
    ["Stars", measured.starMass, mass],
    ["Gas", measured.gasMass, mass],
    ["Black holes", measured.blackHoleMass, mass],
  ];
}
