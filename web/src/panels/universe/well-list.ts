/** The list of galaxies, satellites or empty wells, which can be sorted and searched. */
import type { Entry } from "../../engine/messages";
import { bind } from "../../state/bind";
import { observe } from "../../state/settings";
import { listed } from "../../state/universe";
import { block, button, element, fill, make, whole, write } from "../dom";
import { pointTo } from "./links";

const TITLES = { label: "Label", type: "Type", bodies: "Stars", satellites: "Satellites", host: "Host" };
const PAGE = 25;

type Column = keyof typeof TITLES;

const LISTS: Record<typeof listed.value, { has: (entry: Entry) => boolean; columns: Column[] }> = {
  galaxies: { has: ({ type }) => type !== "", columns: ["label", "type", "bodies", "satellites"] },
  satellites: { has: ({ status }) => status === "satellite", columns: ["label", "type", "host"] },
  empty: { has: ({ status }) => status === "empty", columns: ["label", "type"] },
};

function valueOf(entry: Entry, column: Column): string | number {
  return column === "type" ? entry.type || `${entry.status} ${entry.kind}` : entry[column];
}

export class WellList {
  private entries: Entry[] = [];
  private column: Column = "bodies";
  private rising = false;
  private shown = PAGE;
  private readonly search = element("list-search", HTMLInputElement);

  constructor() {
    for (const [column, title] of Object.entries(TITLES) as [Column, string][]) {
      const sort = make("button", { onclick: () => this.sortBy(column) }, title);
      block("list-head").append(make("th", { scope: "col", id: `list-${column}`, className: column }, sort));
    }
    button("list-more").onclick = () => {
      this.shown += 4 * PAGE;
      this.show(this.entries);
    };
    const startAgain = () => {
      this.shown = PAGE;
      this.show(this.entries);
    };
    this.search.oninput = startAgain;
    bind("listed", listed);
    observe([listed], () => {
      this.search.value = "";
      startAgain();
    });
  }

  show(entries: Entry[]): void {
    this.entries = entries;
    // A search looks through every kind, since a name does not tell which it is.
    const sought = this.search.value.trim().toLowerCase();
    const matches = (entry: Entry) =>
      `${entry.label} ${String(valueOf(entry, "type"))}`.toLowerCase().includes(sought);
    const { has, columns } = sought ? { ...LISTS.galaxies, has: matches } : LISTS[listed.value];
    const found = entries.filter(has);
    this.showRows(this.sorted(found).slice(0, this.shown), columns);
    for (const column of Object.keys(TITLES) as Column[]) {
      const heading = block(`list-${column}`);
      heading.hidden = !columns.includes(column);
      heading.ariaSort = column === this.column ? (this.rising ? "ascending" : "descending") : null;
    }
    block("list-none").hidden = found.length > 0;
    write("list-none", sought ? "No name or type has that in it." : "There are none at this moment.");
    button("list-more").hidden = found.length <= this.shown;
  }

  private sorted(entries: Entry[]): Entry[] {
    const sign = this.rising ? 1 : -1;
    return entries.toSorted((first, second) => {
      const [one, other] = [valueOf(first, this.column), valueOf(second, this.column)];
      return sign * (Number(one > other) - Number(one < other));
    });
  }

  private showRows(entries: Entry[], columns: Column[]): void {
    const rows = block("list-rows");
    const focused = rows.querySelector<HTMLElement>("a:focus")?.dataset.well;
    const makeRow = () => make("tr", {}, make("td", {}, make("a")));
    fill(rows, entries, makeRow, (row, entry) =>
      fill(
        row,
        columns,
        () => make("td"),
        (cell, column) => {
          const value = valueOf(entry, column);
          cell.className = column;
          if (cell.firstElementChild instanceof HTMLAnchorElement) pointTo(cell.firstElementChild, entry);
          else write(cell, typeof value === "number" ? whole.format(value) : value);
        },
      ),
    );
    // The focus stays with its well when that moves to another row.
    if (focused) rows.querySelector<HTMLElement>(`[data-well="${focused}"]`)?.focus({ preventScroll: true });
  }

  private sortBy(column: Column): void {
    this.rising = column === this.column ? !this.rising : column !== "bodies" && column !== "satellites";
    this.column = column;
    this.show(this.entries);
  }
}
