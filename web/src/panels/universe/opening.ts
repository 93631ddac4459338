/** A few lines for a first visit. The universe plays behind them. */
import { block, button } from "../dom";

const SEEN = "halowell-opening-seen";

/** A browser may refuse its storage, and then every visit is a first one. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

export function offerOpening(): void {
  block("opening").hidden = withStorage((storage) => storage.getItem(SEEN)) === "true";
  button("skip").onclick = closeOpening;
}

export function closeOpening(): void {
  if (block("opening").hidden) return;
  block("opening").hidden = true;
  withStorage((storage) => storage.setItem(SEEN, "true"));
}
