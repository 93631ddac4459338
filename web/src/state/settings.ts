/**
 * The one state of the page. The controls, the address, the history and the sky all derive from these settings, and
 * none of them keeps a value of its own.
 */
import { showNotice } from "../panels/notices";
import { type Format, oneOf } from "./formats";

export const MODES = ["watch", "play", "volume"] as const;
export type ModeName = (typeof MODES)[number];

/** Browsers refuse an address that changes much more often. */
const ADDRESS_MILLISECONDS = 500;
const LONGEST_QUOTE = 24;

const settings: Setting<unknown>[] = [];
const observers: { of: readonly Setting<unknown>[]; apply: () => void }[] = [];
const changed = new Set<Setting<unknown>>();
let batching = false;
let timer: ReturnType<typeof setTimeout> | undefined;

export class Setting<T> {
  private current: T;

  /**
   * A mode may make its settings at any time. Each starts from the address.
   * @param name in the address, where the fallback is left out
   * @param modes those in whose address it appears, so two modes may each have a setting of one name
   */
  constructor(
    readonly name: string,
    readonly format: Format<T>,
    readonly fallback: T,
    readonly modes: readonly ModeName[],
  ) {
    this.current = fallback;
    if (name === "mode" || modes.includes(mode.value)) this.current = this.fromAddress();
    settings.push(this);
  }

  get value(): T {
    return this.current;
  }

  /** For the visitor's choice. Its observers are told, and the address follows at once. */
  set(value: T): void {
    if (value === this.current) return;
    this.current = value;
    changed.add(this);
    if (batching) return;
    writeAddress();
    tellObservers();
  }

  /** For what the sky has come to by itself, such as the moment. No observer is told, and the address follows soon. */
  record(value: T): void {
    if (value === this.current) return;
    this.current = value;
    timer ??= setTimeout(writeAddress, ADDRESS_MILLISECONDS);
  }

  /** A value that cannot be used gives the fallback, and a notice that says why. */
  fromAddress(): T {
    const text = new URLSearchParams(location.search).get(this.name);
    if (text === null) return this.fallback;
    const value = this.format.parse(text);
    if (value !== undefined) return value;
    const quote = text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text;
    showNotice(`The link's ${this.name} “${quote}” is not ${this.format.rule}, so the default is used.`);
    return this.fallback;
  }
}

export const mode = new Setting<ModeName>("mode", oneOf(...MODES), "watch", MODES);

/** Calls `apply` now, and once after each change to any of these settings, whether by a control or by Back. */
export function observe(of: readonly Setting<unknown>[], apply: () => void): void {
  observers.push({ of, apply });
  apply();
}

/** Makes the changes as one, in a new entry of the history, so that Back returns to what is shown now. */
export function navigate(change: () => void): void {
  writeAddress();
  batch(change);
  if (address() !== location.search) history.pushState(null, "", address());
  tellObservers();
}

/** The query of a link to what is shown. */
export function address(): string {
  const shown = settings.filter(
    ({ modes, value, fallback }) => modes.includes(mode.value) && value !== fallback,
  );
  return `?${new URLSearchParams(shown.map(({ name, value }) => [name, String(value)])).toString()}`;
}

function batch(change: () => void): void {
  batching = true;
  try {
    change();
  } finally {
    batching = false;
  }
}

function writeAddress(): void {
  clearTimeout(timer);
  timer = undefined;
  if (address() !== location.search) history.replaceState(null, "", address());
}

function tellObservers(): void {
  const due = observers.filter(({ of }) => of.some((setting) => changed.has(setting)));
  changed.clear();
  for (const { apply } of due) apply();
}

addEventListener("popstate", () => {
  // The mode comes first, and decides which of the others the address speaks of.
  batch(() => {
    for (const setting of settings)
      if (setting.modes.includes(mode.value)) setting.set(setting.fromAddress());
  });
  tellObservers();
});
