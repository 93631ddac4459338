/** The tools, their size, the menu of worlds, and the line that says what to do next. */
import type { Standing } from "../engine/sandbox/messages";
import { block, button, element, fill, make, setAttributes, write } from "../panels/dom";
import { type Tool, TOOLS } from "./gesture";

const tap = () => (matchMedia("(pointer: coarse)").matches ? "Tap" : "Click");

const WHEN = new Intl.DateTimeFormat("en", {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
});

function hintFor(tool: Tool, { isField, wells, stars }: Standing): string {
  if (isField && wells + stars === 0 && tool !== "paint")
    return `An empty field. ${tool === "well" ? `${tap()} anywhere to drop a well.` : "Choose Well or Paint."}`;
  if (isField && stars === 0 && tool !== "paint")
    return "Now choose Paint, and draw stars inside a well's circle.";
  if (isField && wells === 0 && tool !== "erase" && stars > 0)
    return "These stars belong to nobody. Drop a Well among them.";
  if (!isField && stars === 0 && tool === "move")
    return "No galaxy has formed yet. Wait a little, or drop a Well.";
  return {
    move: "Drag a galaxy or a well. Flick to throw it.",
    well: `${tap()} to drop a well, or flick to throw one.`,
    paint: "Drag to paint stars. Near a well, they orbit it.",
    erase: `Drag to erase stars. ${tap()} a well to remove it.`,
  }[tool];
}

export class Toolbar {
  private chosen: Tool = "move";
  private readonly slider = element("size", HTMLInputElement);
  private standing?: Standing;

  constructor() {
    block("timeline").after(block("size-field"));
    for (const tool of TOOLS) button(`tool-${tool}`).onclick = () => this.choose(tool);
    button("open-worlds").onclick = () => this.showMenu(!this.hasMenu);
    addEventListener("click", ({ target }) => {
      if (target instanceof Node && !button("open-worlds").contains(target)) this.showMenu(false);
    });
    this.choose(this.chosen);
  }

  get tool(): Tool {
    return this.chosen;
  }

  /** From -2 to 2. */
  get size(): number {
    return this.slider.valueAsNumber;
  }

  get hasMenu(): boolean {
    return !block("worlds").hidden;
  }

  choose(tool: Tool): void {
    this.chosen = tool;
    for (const other of TOOLS) button(`tool-${other}`).ariaPressed = String(other === tool);
    this.slider.disabled = tool === "move";
    write("size-name", tool === "well" ? "Mass" : "Brush");
    if (this.standing) this.show(this.standing);
  }

  resize(steps: number): void {
    this.slider.stepUp(steps);
  }

  showMenu(open: boolean): void {
    if (!open && block("worlds").contains(document.activeElement)) button("open-worlds").focus();
    block("worlds").hidden = !open;
    button("open-worlds").ariaExpanded = String(open);
  }

  showDrafts(times: number[], open: (time: number) => void): void {
    fill(
      block("drafts"),
      times,
      () => make("button"),
      (offer, time) => {
        write(offer, `Unsaved, ${WHEN.format(time)}`);
        offer.onclick = () => open(time);
      },
    );
  }

  /** @param holding words about the held well, which take the hint's place */
  show(standing: Standing, holding?: string): void {
    this.standing = standing;
    setAttributes(button("undo"), { disabled: !standing.canUndo });
    setAttributes(button("redo"), { disabled: !standing.canRedo });
    setAttributes(button("open-worlds"), {
      class: standing.unsaved ? "unsaved" : "",
      title: standing.unsaved && "Not saved",
    });
    const isEmpty = standing.isField && standing.wells + standing.stars === 0;
    // A count that changes with every step is not for reading aloud.
    setAttributes(block("play-hint"), {
      class: isEmpty ? "alone" : "",
      "aria-live": holding ? "off" : "polite",
    });
    write("play-hint", holding ?? hintFor(this.chosen, standing));
  }
}
