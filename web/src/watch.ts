/** The mode in which the game's universe lives its life. It joins the engine, the view and the panels. */
import { presetForScreen } from "./device";
import { Engine } from "./engine/client";
import type { Flag, Frame, Recipe, Universe, Wish } from "./engine/messages";
import { listen } from "./gestures";
import type { Mode } from "./mode";
import { block, setAttributes } from "./panels/dom";
import type { Drawer } from "./panels/drawer";
import { mount } from "./panels/mount";
import guide from "./panels/universe/guide.html?raw";
import { Hover } from "./panels/hover";
import { onWellLink } from "./panels/universe/links";
import { showMassFunction } from "./panels/universe/mass-function";
import { showNotice } from "./panels/notices";
import { closeOpening, offerOpening } from "./panels/universe/opening";
import { onRecipe, showRecipe } from "./panels/universe/recipe-form";
import { offerToSave } from "./panels/universe/saving";
import { showSkyKey } from "./panels/universe/sky-key";
import { showProgress, showStatus } from "./panels/status";
import { WellList } from "./panels/universe/well-list";
import { Picker } from "./picker";
import { type Audience, Player } from "./player";
import { bind } from "./state/bind";
import { mode, navigate, observe } from "./state/settings";
import * as settings from "./state/universe";
import { Framing } from "./view/framing";
import { View } from "./view/view";

const RECIPE_NAMES = Object.keys(settings.recipe) as (keyof Recipe)[];

function wishOfSettings(): Wish {
  const given = RECIPE_NAMES.map((name) => [name, settings.recipe[name].value] as const);
  return {
    preset: presetForScreen(),
    ...Object.fromEntries(given.filter(([, value]) => value !== undefined)),
  };
}

export class Watch implements Mode, Audience {
  readonly engine = new Engine();
  readonly player = new Player(this.engine, this);
  readonly clock = this.player;
  readonly view: View;
  readonly picker: Picker;
  private shown?: Universe;
  private readonly list = new WellList();
  private readonly hover = new Hover(async (spot) => {
    const aim = this.player.frame && !this.player.seeking ? this.view.rig.aimAt(spot) : undefined;
    return aim && this.engine.call("name", aim);
  });

  constructor(
    canvas: HTMLCanvasElement,
    private readonly drawer: Drawer,
  ) {
    const { engine, player } = this;
    const framing = new Framing(block("clear"), block("crosshair"));
    const view = (this.view = new View(canvas, framing, () => this.picker.follow(false)));
    const picker = (this.picker = new Picker(engine, player, view, drawer));
    listen(canvas, block("crosshair"), {
      tap: (spot) => void picker.tap(spot),
      hover: (spot) => this.hover.moveTo(spot),
      zoom: (factor) => view.rig.zoom(factor),
      playOrPause: () => player.playOrPause(),
    });
    onWellLink((id) => void picker.visit(id));
    onRecipe(({ level, seed, stars }) => {
      navigate(() => {
        settings.recipe.level.set(level);
        settings.recipe.seed.set(seed);
        settings.recipe.stars.set(stars);
        settings.moment.set(undefined);
        settings.pick.set(undefined);
      });
    });

    mount("watch play", guide);
    bind("speed", settings.speed);
    bind("coloring", settings.coloring);
    bind("play-coloring", settings.playColoring);
    bind("scaffold", settings.scaffold);
    bind("mark-satellites", settings.markSatellites);
    bind("mark-empty", settings.markEmpty);
    bind("quiet", settings.quiet);
    observe([settings.speed], () => (player.speed = settings.speed.value));
    observe(
      [
        settings.coloring,
        settings.playColoring,
        settings.scaffold,
        settings.markSatellites,
        settings.markEmpty,
      ],
      () => this.restyle(),
    );
    observe([settings.quiet], () => player.setQuiet(settings.quiet.value));
    observe([settings.pick], () => picker.expect(settings.pick.value));
    observe([...Object.values(settings.recipe), settings.moment], () => this.begin());
    if (settings.pick.value === undefined) offerOpening();
  }

  /** Starts the universe of the settings anew. A link to a moment waits there, so that everyone sees the same. */
  begin(): void {
    this.player.begin(wishOfSettings(), settings.moment.value);
    this.player.playing = settings.moment.value === undefined;
    this.picker.expect(settings.pick.value);
  }

  enter(): void {
    this.player.direct(undefined);
    if (this.player.frame && !this.player.seeking) showStatus(this.player.frame.epoch);
    this.restyle();
  }

  leave(): void {
    this.player.playing = false;
    closeOpening();
    if (!this.isShown) this.picker.clear();
  }

  tick(elapsed: number): void {
    const { player, view } = this;
    if (!view.hasSize) return;
    if (this.drawer.isOpen && !player.look.census) {
      closeOpening();
      player.restyle({ census: true });
    }
    player.look.census = this.drawer.isOpen;
    if (player.tick(elapsed)) view.invalidate();
    const drew = player.frame !== undefined && view.update(elapsed, player.blend);
    if (drew) {
      this.hover.invalidate();
      block("key").style.setProperty("--bearing", `${view.rig.shot.bearing.toFixed(2)}rad`);
    }
    void this.hover.update();
    if (player.seeking) this.recordMoment();
    setAttributes(block("sky"), { "aria-busy": String(drew || !player.idle) });
    // A banner whose count changes with every step is not for reading aloud.
    block("banner").ariaLive = player.playing && !player.ended ? "off" : "polite";
  }

  showWhole(): void {
    this.picker.showWhole();
  }

  escape(): void {
    closeOpening();
    this.picker.clear();
  }

  begun(universe: Universe): void {
    if (universe === this.shown) this.view.exchange(universe);
    else this.view.begin(universe);
    this.shown = universe;
    showRecipe(universe.recipe);
    for (const name of RECIPE_NAMES) settings.recipe[name].record(universe.recipe[name] as never);
    document.body.dataset.threads = String(universe.threads);
  }

  arrived(frame: Frame, cut: boolean): void {
    const { universe, seeking } = this.player;
    this.recordMoment();
    if (!seeking && this.isShown) showStatus(frame.epoch);
    this.view.receive(frame, cut);
    this.picker.receive(frame);
    offerToSave(this.player.isDirected ? undefined : universe, frame, this.view);
    if (frame.census) {
      showMassFunction(frame.census);
      this.list.show(frame.census.wells);
    }
  }

  waiting(words: string, part?: number): void {
    if (this.isShown) showProgress(words, part);
  }

  noticed(notice: string): void {
    showNotice(notice);
  }

  /** The worker may finish a task after another mode has taken the page. */
  private get isShown(): boolean {
    return settings.moment.modes.includes(mode.value);
  }

  private recordMoment(): void {
    settings.moment.record(Number(this.player.timeline.value.toFixed(3)));
  }

  restyle(): void {
    const coloring = (mode.value === "play" ? settings.playColoring : settings.coloring).value;
    const flagged: Flag[] = [];
    if (settings.markSatellites.value) flagged.push("satellite");
    if (settings.markEmpty.value) flagged.push("empty");
    this.player.restyle({ coloring, flagged });
    this.view.showScaffold(settings.scaffold.value);
    showSkyKey(coloring, settings.scaffold.value, flagged);
  }
}
