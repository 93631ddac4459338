/** The mode in which the game's universe lives its life. It joins the engine, the view and the panels. */
import { presetForScreen } from "./device";
import { Engine } from "./engine/client";
import type { Frame, Recipe, Universe, Wish } from "./engine/messages";
import { listen } from "./gestures";
import type { Mode } from "./mode";
import { block } from "./panels/dom";
import type { Drawer } from "./panels/drawer";
import { GalaxyList } from "./panels/galaxy-list";
import { onWellLink, readdressLinks } from "./panels/links";
import { showMassFunction } from "./panels/mass-function";
import { showNotice } from "./panels/notices";
import { onRecipe, showRecipe } from "./panels/recipe-form";
import { onSave } from "./panels/saving";
import { showProgress, showStatus } from "./panels/status";
import { Picker } from "./picker";
import { type Audience, Player } from "./player";
import { bind } from "./state/bind";
import { navigate, observe } from "./state/settings";
import * as settings from "./state/universe";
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
  private readonly list = new GalaxyList();

  constructor(
    canvas: HTMLCanvasElement,
    context: WebGL2RenderingContext,
    private readonly drawer: Drawer,
  ) {
    const { engine, player } = this;
    const view = (this.view = new View(canvas, context, block("clear"), () => this.picker.follow(false)));
    const picker = (this.picker = new Picker(engine, player, view, drawer));
    listen(canvas, block("clear"), {
      tap: (x, y, finger) => void picker.tap(x, y, finger),
      zoom: (factor) => view.rig.zoom(factor),
      playOrPause: () => player.playOrPause(),
      escape: () => undefined,
    });
    onWellLink((id) => void picker.visit(id));
    onSave(player, view, engine);
    onRecipe(({ level, seed, stars }) => {
      picker.clear();
      navigate(() => {
        settings.recipe.level.set(level);
        settings.recipe.seed.set(seed);
        settings.recipe.stars.set(stars);
        settings.moment.set(undefined);
      });
    });

    bind("speed", settings.speed);
    bind("coloring", settings.coloring);
    bind("scaffold", settings.scaffold);
    bind("quiet", settings.quiet);
    observe([settings.speed], () => (player.speed = settings.speed.value));
    observe([settings.coloring], () => player.restyle({ coloring: settings.coloring.value }));
    observe([settings.scaffold], () => view.showScaffold(settings.scaffold.value));
    observe([settings.quiet], () => player.setQuiet(settings.quiet.value));
    observe([...Object.values(settings.recipe), settings.moment], () => this.begin());
    observe([settings.pick], () => picker.expect(settings.pick.value));
  }

  /** Starts the universe of the settings anew. A link to a moment waits there, so that everyone sees the same. */
  begin(): void {
    this.player.begin(wishOfSettings(), settings.moment.value);
    this.player.playing = settings.moment.value === undefined;
  }

  enter(): void {
    if (this.player.frame) showStatus(this.player.frame.epoch);
    this.view.invalidate();
  }

  leave(): void {
    this.player.playing = false;
  }

  tick(elapsed: number): void {
    const { player, view } = this;
    if (!view.hasSize) return;
    if (this.drawer.isOpen && !player.look.census) player.restyle({ census: true });
    player.look.census = this.drawer.isOpen;
    if (player.tick(elapsed)) view.invalidate();
    view.update(elapsed, player.blend);
    // A banner whose count changes with every step is not for reading aloud.
    block("banner").ariaLive = player.playing && !player.ended ? "off" : "polite";
  }

  showWhole(): void {
    this.picker.surface();
  }

  escape(): void {
    this.picker.clear();
  }

  begun(universe: Universe): void {
    this.view.begin(universe);
    showRecipe(universe.recipe);
    for (const name of RECIPE_NAMES) settings.recipe[name].record(universe.recipe[name] as never);
    document.body.dataset.threads = String(universe.threads);
  }

  arrived(frame: Frame, cut: boolean): void {
    showStatus(frame.epoch);
    this.view.receive(frame, cut);
    this.picker.receive(frame);
    if (!this.player.seeking) settings.moment.record(Number(frame.a.toFixed(3)));
    if (frame.census) {
      showMassFunction(frame.census);
      this.list.show(frame.census.galaxies);
    }
    readdressLinks();
  }

  seeking(reached: number, wanted: number): void {
    showProgress(
      `Travelling · ${(100 * reached).toFixed()}%, on the way to ${(100 * wanted).toFixed()}%`,
      reached / wanted,
    );
  }

  noticed(notice: string): void {
    showNotice(notice);
  }
}
