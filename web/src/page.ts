/** The frame round the modes: the switch between them, the bar, the drawer, files, and the loop that draws. */
import type { Mode } from "./mode";
import { Bar } from "./panels/bar";
import { block, button } from "./panels/dom";
import { Drawer } from "./panels/drawer";
import { listenForTerms } from "./panels/guide";
import { showNotice } from "./panels/notices";
import { copyLink } from "./panels/sharing";
import { showProgress } from "./panels/status";
import { mode, type ModeName, MODES, navigate, observe } from "./state/settings";
import { Watch } from "./watch";

/** After a longer gap, as in a hidden tab, the universe goes on from where it was. */
const LONGEST_TICK_SECONDS = 2;

/** Each mode but the first is fetched when it is chosen, with its own markup and styles. */
const MAKERS: Record<ModeName, (page: Page) => Promise<Mode>> = {
  watch: (page) => Promise.resolve(page.watch),
  play: async (page) => new (await import("./play/play")).Play(page.watch, () => page.chooseFile()),
  volume: async (page) => new (await import("./volume/volume")).Volume(page),
};

/** The sky's keys work without its being clicked first, wherever the focus has no use for them. */
function passToSky(event: KeyboardEvent): void {
  const { target, key } = event;
  if (!(target instanceof Element) || event.ctrlKey || event.metaKey || event.altKey) return;
  const wanted = /^(Arrow.*|[-+=])$/.test(key)
    ? target.matches("body, :is(header, footer) button")
    : target === document.body && (key === "Enter" || key === " ");
  const sky = [...block("skies").querySelectorAll("canvas")].find(({ clientWidth }) => clientWidth > 0);
  if (!wanted || !sky) return;
  event.preventDefault();
  sky.focus();
  sky.dispatchEvent(new KeyboardEvent("keydown", event));
}

/** Phones draw no scroll bar, so whatever has more below its edge says so. */
function signScrolling(): void {
  for (const list of document.querySelectorAll(".scrolls"))
    list.toggleAttribute("data-more", list.scrollHeight - list.scrollTop - list.clientHeight > 4);
}

export class Page {
  readonly drawer = new Drawer();
  private readonly bar = new Bar(() => this.current?.clock);
  private readonly made = new Map<ModeName, Promise<Mode>>();
  private current?: Mode;
  private watching?: Watch;
  private opening?: File;

  constructor(private readonly canvas: HTMLCanvasElement) {
    for (const name of MODES) button(`mode-${name}`).onclick = () => navigate(() => mode.set(name));
    button("whole").onclick = () => this.current?.showWhole();
    button("copy-link").onclick = copyLink;
    listenForTerms();
    addEventListener("keydown", (event) => {
      if (document.querySelector("dialog[open]")) return;
      if (event.key !== "Escape") passToSky(event);
      else if (this.drawer.isOpen) this.drawer.setOpen(false);
      else this.current?.escape();
    });
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
      const file = event.dataTransfer?.files[0];
      if (!file) return;
      event.preventDefault();
      void this.open(file);
    });
    observe([mode], () => void this.enter(mode.value));
    this.tick(performance.now(), performance.now());
  }

  /** The game's universe, with its engine, view and card. Playing builds on it. */
  get watch(): Watch {
    return (this.watching ??= new Watch(this.canvas, this.drawer));
  }

  /** Asks the visitor for a file, and opens it. */
  chooseFile(): void {
    const input = Object.assign(document.createElement("input"), { type: "file" });
    input.onchange = () => {
      if (input.files?.[0]) void this.open(input.files[0]);
    };
    input.click();
  }

  /** Nothing on the screen changes until the file is known to be sound. */
  private async open(file: File): Promise<void> {
    this.opening = file;
    try {
      const name = await (await import("./inspect-file")).modeFor(file);
      // A later file wins, however long this one took.
      if (this.opening !== file) return;
      navigate(() => mode.set(name));
      await (await this.modeOf(name)).open?.(file);
    } catch (error) {
      const cause = error instanceof Error ? error.message : String(error);
      showNotice(`“${file.name}” was not opened: ${cause.replace(/\.?$/, ".")}`);
    }
  }

  private modeOf(name: ModeName): Promise<Mode> {
    const made = this.made.get(name) ?? MAKERS[name](this);
    this.made.set(name, made);
    return made;
  }

  private async enter(name: ModeName): Promise<void> {
    this.current?.leave();
    this.current = undefined;
    for (const other of MODES) button(`mode-${other}`).ariaPressed = String(other === name);
    showProgress("Loading…");
    block("key").replaceChildren();
    const made = await this.modeOf(name);
    if (mode.value !== name || this.isEntered()) return;
    document.body.dataset.mode = name;
    this.current = made;
    made.enter();
  }

  /** A mode that is chosen twice while it loads is entered once. */
  private isEntered(): boolean {
    return this.current !== undefined;
  }

  private tick(now: number, before: number): void {
    this.current?.tick(Math.min(Math.max(now - before, 0) / 1000, LONGEST_TICK_SECONDS));
    this.bar.update();
    signScrolling();
    requestAnimationFrame((next) => this.tick(next, now));
  }
}
