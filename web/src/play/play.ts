/** The mode in which a world is played in. It has a world of its own, and shows it with the watching mode's sky and panels. */
import "./play.css";

import type { Look, Sheet } from "../engine/messages";
import type { Action, PlayFrame, Standing, Start } from "../engine/sandbox/messages";
import type { Clock, Mode } from "../mode";
import { button, counted } from "../panels/dom";
import { mount } from "../panels/mount";
import { showNotice } from "../panels/notices";
import { closeOpening } from "../panels/universe/opening";
import type { Arrival, Director } from "../player";
import { oneOf } from "../state/formats";
import { mode, Setting } from "../state/settings";
import type { Watch } from "../watch";
import { otherDrafts, readDraft, resumeDraft } from "./draft";
import { TOOLS } from "./gesture";
import { Handling } from "./handling";
import { Keeping, type Kept } from "./keeping";
import markup from "./play.html?raw";
import { ActionQueue } from "./queue";
import { Toolbar } from "./toolbar";

const origin = new Setting("world", oneOf("universe", "field"), "universe", ["play"]);

/** In seconds: what a frame stands for while nothing is handled, and what the Step button adds. A universe is slow. */
const FRAME_SECONDS = { field: 1 / 30, universe: 1 / 8 };
const STEP_SECONDS = { field: 0.1, universe: 0.3 };

/** In those frames: the most time that one may cover. A machine that cannot keep up plays more slowly. */
const LONGEST_FRAME = 2;

/** What the window's shorter side spans when an empty field opens. */
const FIELD_VIEW_CELLS = 48;

function epochOf({ frame, standing: { isField, wells, stars } }: PlayFrame): string {
  if (!isField && frame.a < 1) return frame.epoch;
  return `${isField ? "Field" : "Universe · full grown"} · ${counted(wells, "well", "wells")} · ${counted(stars, "star", "stars")}`;
}

export class Play implements Mode, Director, Kept {
  private readonly queue = new ActionQueue();
  private readonly toolbar: Toolbar;
  private readonly handling: Handling;
  private readonly keeping = new Keeping(this);
  /** The worker's latest answer, and what the screen shows. */
  private latest?: PlayFrame;
  private standing?: Standing;
  private sheet?: Sheet;
  private shownSheet?: Sheet;
  /** Whether the world is more than a copy of the watched universe, so that coming back to this mode goes on with it. */
  private isOwn = false;
  /** Whether an edit has been made that the worker has not yet answered. */
  private hasNewEdits = false;
  private hasFile = false;
  private wasPlaying = false;
  private wantsNewField = false;
  /** While the watched universe is on its way to its moment: whether to play once it is there. */
  private awaited?: { playing: boolean };
  private askedAt = 0;

  constructor(
    private readonly watch: Watch,
    chooseFile: () => void,
  ) {
    mount("play", markup);
    this.toolbar = new Toolbar();
    this.handling = new Handling(watch, this.toolbar, (action) => this.act(action));
    button("undo").onclick = () => this.travel("undo");
    button("redo").onclick = () => this.travel("redo");
    button("start-field").onclick = () => this.replace("field");
    button("start-universe").onclick = () => this.replace("universe");
    button("open-worlds").addEventListener("click", () => void this.offerDrafts());
    button("open-world").onclick = chooseFile;
    button("save-world").onclick = () => this.saveFile();
    button("copy-link").addEventListener("click", () => {
      if (mode.value === "play" && this.standing?.isChanged)
        showNotice(
          "A link holds only a new field or the watched universe. To share this world, save it as a file.",
        );
    });
    addEventListener("keydown", (event) => this.onKey(event));
  }

  /** An edited world cannot be lived again from its start, so it has no timeline. */
  get clock(): Clock {
    const { player } = this.watch;
    return {
      playing: this.awaited?.playing ?? player.playing,
      ended: false,
      timeline: undefined,
      playOrPause: () => {
        if (this.awaited) this.awaited.playing = !this.awaited.playing;
        else player.playOrPause();
      },
      step: () => {
        if (!this.awaited) player.step();
      },
      seek: () => undefined,
    };
  }

  get isUnsaved(): boolean {
    return this.hasNewEdits || this.latest?.standing.unsaved === true;
  }

  get isBusy(): boolean {
    const glides =
      this.watch.player.playing && this.handling.isOn && this.latest?.standing.held !== undefined;
    return this.handling.isPressed || glides;
  }

  enter(): void {
    const { player } = this.watch;
    closeOpening();
    this.watch.restyle();
    if (this.isOwn) {
      player.playing = this.wasPlaying;
      this.direct();
      if (this.standing?.isChanged)
        showNotice("This is your world as you left it. World has the watched universe.");
    } else {
      // A link to a moment waits there, as it does when watching.
      if (player.frame) player.playing = true;
      this.start(origin.value);
      if (!this.latest) void resumeDraft((bytes) => this.resume(bytes));
    }
  }

  leave(): void {
    this.wasPlaying = this.clock.playing;
    this.handling.release();
    this.handling.isOn = false;
    this.handling.tick(0);
    this.flush();
    this.awaited = this.shownSheet = undefined;
    this.watch.leave();
  }

  tick(elapsed: number): void {
    const { player } = this.watch;
    if (this.awaited) player.playing = false;
    if (this.awaited && player.frame && player.idle) {
      player.playing = this.awaited.playing;
      this.begin("universe");
    }
    this.handling.tick(elapsed);
    this.watch.tick(elapsed);
  }

  showWhole(): void {
    this.watch.showWhole();
  }

  escape(): void {
    if (this.handling.isPressed) this.handling.cancel();
    else if (this.toolbar.hasMenu) this.toolbar.showMenu(false);
    else this.watch.escape();
  }

  async open(file: File): Promise<void> {
    this.hasFile = true;
    this.replace({ bytes: new Uint8Array(await file.arrayBuffer()), unsaved: false });
  }

  async next(steps: number, look: Look): Promise<Arrival> {
    const { player, engine } = this.watch;
    const kind = this.latest?.standing.isField ? "field" : "universe";
    const isHandled = !this.queue.isEmpty || this.isBusy;
    const asked = performance.now() / 1000;
    const passed = Math.min(asked - this.askedAt, LONGEST_FRAME * FRAME_SECONDS[kind]);
    this.askedAt = asked;
    this.flush();
    const answer = await engine.call(
      "play",
      player.playing ? passed * player.speed : steps * STEP_SECONDS[kind],
      look,
    );
    this.latest = answer;
    this.hasNewEdits &&= !this.queue.isEmpty;
    this.sheet = answer.sheet ?? this.sheet;
    for (const refusal of answer.refusals) showNotice(refusal);
    if (answer.refusals.length > 0) player.playing = false;
    const seconds = Math.max(performance.now() / 1000 - asked, isHandled ? 0.001 : FRAME_SECONDS[kind]);
    return {
      frame: { ...answer.frame, epoch: epochOf(answer) },
      cut: this.sheet !== this.shownSheet,
      seconds,
    };
  }

  arriving(): void {
    const { latest, sheet } = this;
    if (!latest || !sheet) return;
    const { standing, holding } = latest;
    if (sheet !== this.shownSheet)
      this.showSheet(sheet, standing.isField && !standing.isChanged && this.wantsNewField);
    this.standing = standing;
    this.handling.isOn = true;
    this.toolbar.show(standing, holding);
    origin.record(standing.isField ? "field" : "universe");
  }

  save(toFile: boolean): ReturnType<Kept["save"]> {
    this.handling.release();
    this.flush();
    return this.watch.engine.call("save", toFile);
  }

  /** The camera stays where it is after an undo, and for a copy of what was being watched. Another world is seen whole. */
  private showSheet(sheet: Sheet, isNewField: boolean): void {
    const { view } = this.watch;
    this.shownSheet = sheet;
    view.exchange(sheet);
    if (!isNewField) return;
    this.wantsNewField = false;
    const distance = view.rig.distanceFor(FIELD_VIEW_CELLS, Math.min(innerWidth, innerHeight));
    view.rig.reset(sheet.size, { ...view.overview, distance }, view.overview);
  }

  private act(action: Action): void {
    this.queue.add(action);
    if (action.type === "begin") this.isOwn = this.hasNewEdits = true;
    this.watch.player.restyle({});
    if (action.type !== "start" || this.isOwn) this.keeping.draftSoon();
  }

  private flush(): void {
    if (!this.queue.isEmpty) void this.watch.engine.call("act", this.queue.take());
  }

  private travel(type: "undo" | "redo"): void {
    this.handling.release();
    this.act({ type });
  }

  private saveFile(): void {
    void this.keeping.saveFile(this.standing?.isField ? "field" : "universe");
    this.watch.player.restyle({});
  }

  private replace(from: Start): void {
    if (this.isUnsaved) {
      void this.keeping.setAside();
      showNotice("Undo brings back the world that you had not saved.");
    }
    this.handling.release();
    this.watch.picker.clear();
    // A saved world is shown as it was saved, until it is played.
    this.watch.player.playing = typeof from === "string";
    this.start(from);
  }

  private start(from: Start): void {
    const { player } = this.watch;
    if (from === "field") player.playing = true;
    this.toolbar.choose(from === "field" ? "well" : "move");
    if (from !== "universe") {
      this.begin(from);
      return;
    }
    this.handling.isOn = false;
    this.shownSheet = undefined;
    this.awaited = { playing: player.playing };
    player.playing = false;
    player.direct(undefined);
  }

  private begin(from: Start): void {
    this.awaited = undefined;
    this.wantsNewField = from === "field";
    this.isOwn ||= from !== "universe";
    this.act({ type: "start", from });
    this.direct();
  }

  private direct(): void {
    this.askedAt = performance.now() / 1000;
    this.watch.player.direct(this);
  }

  private resume(bytes: Uint8Array): boolean {
    if (mode.value !== "play" || this.isUnsaved || this.hasFile) return false;
    this.replace({ bytes, unsaved: true });
    showNotice("This is the world that you had not saved.");
    return true;
  }

  private async offerDrafts(): Promise<void> {
    this.toolbar.showDrafts(await otherDrafts(), (time) => void this.openDraft(time));
  }

  private async openDraft(time: number): Promise<void> {
    const bytes = await readDraft(time);
    if (bytes) this.replace({ bytes, unsaved: true });
    else showNotice("Another tab has saved or changed that world since.");
  }

  private onKey(event: KeyboardEvent): void {
    const isTyping =
      event.target instanceof Element &&
      event.target.matches("input:not([type=range], [type=checkbox]), select, dialog *");
    if (!this.handling.isOn || isTyping) return;
    const key = event.key.toLowerCase();
    const tool = TOOLS[Number(key) - 1];
    // Some keyboards type a bracket with Ctrl and Alt.
    if ((event.ctrlKey && !event.altKey) || event.metaKey) {
      if (key === "z" || key === "y") this.travel(key === "z" && !event.shiftKey ? "undo" : "redo");
      else if (key !== "s") return;
      else if (!event.repeat) this.saveFile();
      event.preventDefault();
    } else if (tool && !event.altKey) {
      this.toolbar.choose(tool);
    } else if (key === "[" || key === "]") {
      this.toolbar.resize(key === "[" ? -1 : 1);
    }
  }
}
