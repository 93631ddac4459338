/** Galaxies counted by mass, on a logarithmic scale that holds the knee still. */
import type { Census } from "../../engine/messages";
import { counted, element, rough, write } from "../dom";

const PLOT = { left: 26, right: 294, top: 18, bottom: 112 };

/** In powers of ten of the knee. Galaxies beyond either end are counted in the last bar. */
const LIGHTEST = -3;
const HEAVIEST = 1;
const BARS = 20;

function shape(tag: string, attributes: Record<string, number | string>, text = ""): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.textContent = text;
  return made;
}

const partOf = (knees: number) => (Math.log10(knees) - LIGHTEST) / (HEAVIEST - LIGHTEST);
const xOf = (part: number) => PLOT.left + part * (PLOT.right - PLOT.left);

function rule(name: string, style: string, knees: number): SVGElement[] {
  const x = xOf(partOf(knees));
  return [
    shape("line", {
      class: style,
      x1: x,
      x2: x,
      y1: PLOT.top - 4,
      y2: PLOT.bottom,
      "stroke-dasharray": "3 2",
    }),
    shape("text", { class: style, x, y: PLOT.top - 8, "text-anchor": "middle" }, name),
  ];
}

export function showMassFunction({ summary, wells }: Census): void {
  const counts = new Array<number>(BARS).fill(0);
  for (const { galaxyMass } of wells.filter(({ type }) => type)) {
    const bar = Math.min(Math.max(Math.floor(BARS * partOf(galaxyMass / summary.knee)), 0), BARS - 1);
    counts[bar] = (counts[bar] ?? 0) + 1;
  }
  const tallest = 10 * Math.ceil(Math.max(...counts, 1) / 10);
  const bars = counts.map((count, bar) => {
    const height = (count / tallest) * (PLOT.bottom - PLOT.top);
    return shape("rect", {
      x: xOf(bar / BARS) + 0.5,
      width: xOf(1 / BARS) - PLOT.left - 1,
      y: PLOT.bottom - height,
      height,
      rx: 1,
    });
  });
  const ticks = Array.from({ length: HEAVIEST - LIGHTEST + 1 }, (_, i) => 10 ** (LIGHTEST + i)).map((knees) =>
    shape(
      "text",
      { x: xOf(partOf(knees)), y: PLOT.bottom + 12, "text-anchor": "middle" },
      rough.format(knees),
    ),
  );
  const plot = element("mass-function", SVGSVGElement);
  plot.replaceChildren(
    ...bars,
    ...ticks,
    shape("line", { class: "axis", x1: PLOT.left, x2: PLOT.right, y1: PLOT.bottom, y2: PLOT.bottom }),
    shape("text", { x: PLOT.left - 5, y: PLOT.top + 4, "text-anchor": "end" }, String(tallest)),
    shape("text", { x: PLOT.left - 5, y: PLOT.bottom, "text-anchor": "end" }, "0"),
    shape(
      "text",
      { x: xOf(0.5), y: PLOT.bottom + 25, "text-anchor": "middle" },
      "galaxies by their mass, in knees",
    ),
    ...(summary.knee > 0
      ? [...rule("knee", "knee", 1), ...rule("dwarf line", "dwarf", summary.dwarfLine / summary.knee)]
      : []),
  );
  plot.ariaLabel = `Galaxies by mass. The knee is at ${rough.format(summary.knee)}, and dwarfs are under ${rough.format(summary.dwarfLine)}.`;
  write(
    "census",
    `${counted(summary.galaxies, "galaxy", "galaxies")} (${counted(summary.dwarfs, "dwarf", "dwarfs")}), ${counted(summary.satellites, "satellite", "satellites")}, ${String(summary.empty)} empty`,
  );
}
