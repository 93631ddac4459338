/** The mode in which a ΛCDM box forms under the exact law, or a saved volume is shown. */
import { Engine } from "../engine/client";
import { listen, type Spot } from "../gestures";
import type { Clock, Mode } from "../mode";
import type { Page } from "../page";
import { block, button, element, setAttributes, write } from "../panels/dom";
import { Hover } from "../panels/hover";
import { mount } from "../panels/mount";
import { showNotice } from "../panels/notices";
import { showProgress, showStatus } from "../panels/status";
import { bind } from "../state/bind";
import { mode, observe } from "../state/settings";
import { Framing } from "../view/framing";
import { epochOf, showColors, showScale } from "./captions";
import { Catalogue, labelOf } from "./catalogue";
import type { Frame, Source } from "./messages";
import { Player } from "./player";
import { setUpRecipeForm } from "./recipe-form";
import type { Session } from "./session";
import * as settings from "./settings";
import { View } from "./view";
import "./volume.css";
import markup from "./volume.html?raw";
import { Quantities, redshiftOf } from "./words";

/** Each volume has a worker of its own, so that the memory of the last is given back. */
const makeEngine = () =>
  new Engine<Session>(new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }));

interface Shown {
  player: Player;
  quantities: Quantities;
  /** Without one, it is the box of the settings. */
  fileName?: string;
}

export class Volume implements Mode {
  private readonly view: View;
  private readonly catalogue: Catalogue;
  private shown?: Shown;
  /** The engine of the volume that is on its way. */
  private coming?: Engine<Session>;
  private needsBox = true;
  /** A tap waits until the volume stands still, since halos are found only then. */
  private tap?: Spot;
  private picking = false;
  private hover = new Hover((spot) => this.nameAt(spot));

  constructor(page: Page) {
    mount("volume", markup);
    const canvas = element("volume-sky", HTMLCanvasElement);
    const view = (this.view = new View(canvas, new Framing(block("clear"), block("crosshair"))));
    this.catalogue = new Catalogue((mark) => {
      settings.pick.set(mark);
      // On a narrow screen the drawer takes the card's place.
      if (block("volume-card").clientWidth === 0) page.drawer.setOpen(false);
      view.visit(mark);
    });
    listen(canvas, block("crosshair"), {
      hover: (spot) => this.hover.moveTo(spot),
      tap: (spot) => {
        this.tap = spot;
        this.shown?.player.interrupt();
      },
      zoom: (factor) => view.camera.zoom(factor),
      playOrPause: () => this.clock?.playOrPause(),
    });
    button("volume-close").onclick = () => this.escape();
    button("volume-fly").onclick = () => view.visit(settings.pick.value ?? -1);
    button("volume-open").onclick = () => page.chooseFile();
    button("copy-link").addEventListener("click", () => {
      if (mode.value === "volume" && this.shown?.fileName !== undefined)
        showNotice("A link cannot hold a file, so it opens a new box. To share this volume, send the file.");
    });
    setUpRecipeForm(() => (this.needsBox ||= this.shown?.fileName !== undefined));

    bind("volume-coloring", settings.coloring);
    bind("volume-slice", settings.slice);
    bind("volume-rings", settings.rings);
    observe([settings.slice, settings.rings, settings.pick], () => this.showPanels());
    observe([...Object.values(settings.recipe), settings.moment], () => (this.needsBox = true));
  }

  get clock(): Clock | undefined {
    return this.shown?.player.source.runs ? this.shown.player : undefined;
  }

  enter(): void {
    this.showPanels();
  }

  leave(): void {
    this.hover.moveTo(undefined);
    if (this.shown) this.shown.player.playing = false;
  }

  tick(elapsed: number): void {
    if (this.needsBox) void this.beginBox();
    if (this.shown && this.view.screen.hasSize) this.animate(this.shown, elapsed);
    const isIdle =
      this.shown?.player.isAtRest && !this.coming && !this.tap && !this.picking && !this.view.camera.isFlying;
    setAttributes(block("volume-sky"), { "aria-busy": String(!isIdle) });
  }

  private animate(shown: Shown, elapsed: number): void {
    const { player, quantities } = shown;
    player.coloring = settings.coloring.value;
    if (player.tick(elapsed)) this.view.invalidate();
    if (this.view.update(elapsed, player.blend)) {
      showScale(this.view.lengthPerPixel, quantities);
      this.hover.invalidate();
    }
    void this.hover.update();
    if (this.tap && player.isAtRest) void this.pick(player, this.tap);
    if (!this.coming) this.showEpoch(shown);
  }

  showWhole(): void {
    this.view.showWhole();
  }

  escape(): void {
    settings.pick.set(undefined);
    this.tap = undefined;
    this.shown?.player.resume();
  }

  async open(file: File): Promise<void> {
    this.needsBox = false;
    const bytes = new Uint8Array(await file.arrayBuffer());
    const player = await this.start(
      `Opening “${file.name}”…`,
      (engine) => engine.call("open", bytes),
      file.name,
    );
    const { counts } = player.source.info;
    settings.moment.record(undefined);
    settings.pick.record(undefined);
    if ([counts.dark, counts.gas, counts.star].filter(Boolean).length > 1) settings.coloring.set("kind");
    else if (settings.coloring.value === "kind") settings.coloring.set("density");
  }

  /** A link to a moment waits there, so that everyone who opens it sees the same. */
  private async beginBox(): Promise<void> {
    const recipe = settings.chosenRecipe();
    const moment = settings.moment.value;
    this.needsBox = false;
    this.shown?.player.engine.close();
    this.shown = undefined;
    settings.recipe.particles.record(recipe.particles);
    const player = await this.start("Laying out the first ripples…", (engine) =>
      engine.call("begin", recipe),
    );
    player.playing = moment === undefined;
    if (moment !== undefined) player.seek(moment);
  }

  /** What is shown stays until the new volume is there. If another is started first, this one never is. */
  private async start(
    words: string,
    make: (engine: Engine<Session>) => Promise<Source>,
    fileName?: string,
  ): Promise<Player> {
    this.coming?.close();
    const engine = (this.coming = makeEngine());
    showProgress(words);
    const source = await make(engine).catch((error: unknown) => {
      engine.close();
      this.coming = undefined;
      this.needsBox = fileName !== undefined && !this.shown;
      throw error;
    });
    let isFirst = true;
    const player = new Player(engine, source, (frame) => {
      this.receive(frame, source, isFirst);
      isFirst = false;
    });
    this.shown?.player.engine.close();
    this.shown = { player, quantities: new Quantities(source.info), fileName };
    this.coming = this.tap = undefined;
    // The engine that was closed will answer no question that it had been asked.
    this.picking = false;
    this.hover.moveTo(undefined);
    this.hover = new Hover((spot) => this.nameAt(spot));
    return player;
  }

  private receive(frame: Frame, { info: { counts } }: Source, isFirst: boolean): void {
    const { player, fileName } = this.shown ?? {};
    if (isFirst)
      this.view.begin(frame.scene, [counts.dark, counts.gas, counts.star].filter(Boolean).length || 1);
    // Halos are numbered anew at each moment, so a pick lasts only while the volume stands still.
    if (!frame.catalogue && (player?.playing || (this.view.hasMarks && !isFirst)))
      settings.pick.record(undefined);
    this.view.receive(frame.scene, frame.catalogue?.marks ?? []);
    if (fileName === undefined && player?.target === undefined)
      settings.moment.record(Number(frame.a.toPrecision(3)));
    document.body.dataset.memory = String(frame.memoryBytes);
    this.showPanels();
  }

  private async pick(player: Player, tap: Spot): Promise<void> {
    this.tap = undefined;
    this.picking = true;
    const mark = await player.engine.call("pick", this.view.tapAt(tap));
    this.picking = false;
    settings.pick.set(mark);
    if (mark === undefined) player.resume();
    else this.view.keepInView(mark, tap);
  }

  private async nameAt(spot: Spot): Promise<string | undefined> {
    const player = this.shown?.player;
    const catalogue = player?.frame?.catalogue;
    if (!catalogue || !player.isAtRest) return undefined;
    const mark = await player.engine.call("pick", this.view.tapAt(spot));
    return mark === undefined ? undefined : labelOf(catalogue, mark);
  }

  private showPanels(): void {
    this.view.restyle(settings.slice.value, settings.rings.value);
    this.view.highlight(settings.pick.value);
    const frame = this.shown?.player.frame;
    if (!this.shown || !frame || mode.value !== "volume") return;
    const { player, quantities, fileName } = this.shown;
    write("volume-recipe-title", fileName === undefined ? "Cosmology" : "A new box, in the file's place");
    this.catalogue.show(frame.catalogue, settings.pick.value, quantities);
    showColors(frame, player.source, quantities, settings.rings.value);
    const invites = frame.catalogue?.halos.length && settings.pick.value === undefined;
    write("volume-invitation", invites ? "Tap a bright knot to see its halo" : "");
  }

  private showEpoch({ player, fileName = "Dark matter" }: Shown): void {
    const { frame, target, source } = player;
    if (!frame) return;
    if (target !== undefined) {
      const words = `Travelling · redshift ${redshiftOf(frame.a)}, on the way to ${redshiftOf(target)}`;
      showProgress(words, Math.min(frame.a / target, 1));
    } else if (player.playing || frame.catalogue) showStatus(epochOf(frame, source, fileName));
    else showProgress(`${epochOf(frame, source, fileName)} · finding halos…`);
  }
}
