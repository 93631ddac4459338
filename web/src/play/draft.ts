/**
 * Copies of unsaved worlds in the browser's own storage. A phone may close a hidden tab without asking, and a draft is
 * what brings the world back. Where storage is refused there are none, and the question on leaving is the only guard.
 */

const NAME = "halowell-draft";
const MOST_DRAFTS = 5;

/** A draft's key is the time at which it was written. This one is of the world that is being played in. */
let own: number | undefined;

function setOwn(time: number | undefined): void {
  own = time;
  if (time === undefined) sessionStorage.removeItem(NAME);
  else sessionStorage.setItem(NAME, String(time));
}

function settled<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error ?? new Error("the storage refused"));
  });
}

async function withStore<T>(use: (store: IDBObjectStore) => Promise<T>): Promise<T | undefined> {
  try {
    const opening = indexedDB.open(NAME);
    opening.onupgradeneeded = () => opening.result.createObjectStore(NAME);
    const database = await settled(opening);
    const result = use(database.transaction(NAME, "readwrite").objectStore(NAME));
    database.close();
    return await result;
  } catch {
    return undefined;
  }
}

/** The newest is first. */
const timesIn = async (store: IDBObjectStore) => (await settled(store.getAllKeys())).map(Number).reverse();

const read = (store: IDBObjectStore, time: number) =>
  settled(store.get(time) as IDBRequest<Uint8Array | undefined>);

/** It takes the place of this world's last draft, and of no other unless there are too many. */
export async function keepDraft(bytes: Uint8Array): Promise<void> {
  await withStore(async (store) => {
    const times = await timesIn(store);
    const time = Math.max(Date.now(), (times[0] ?? 0) + 1);
    const kept = times.filter((other) => other !== own).slice(0, MOST_DRAFTS - 1);
    await settled(store.put(bytes, time));
    for (const other of times) if (!kept.includes(other)) store.delete(other);
    setOwn(time);
  });
}

export async function discardDraft(): Promise<void> {
  await withStore(async (store) => {
    if (own !== undefined) await settled(store.delete(own));
    setOwn(undefined);
  });
}

/** The draft stays on offer, but a reload does not go back to it, and the next one does not replace it. */
export async function disownDraft(): Promise<void> {
  await withStore(() => {
    setOwn(undefined);
    return Promise.resolve();
  });
}

/** The times of the drafts of other worlds, with the newest first. */
export async function otherDrafts(): Promise<number[]> {
  return ((await withStore(timesIn)) ?? []).filter((time) => time !== own);
}

export function readDraft(time: number): Promise<Uint8Array | undefined> {
  return withStore((store) => read(store, time));
}

/**
 * Offers this tab's last draft, if the tab has been reloaded or come back to. A link that is followed means its own world.
 * @param resume returns whether it has gone on with the draft
 */
export async function resumeDraft(resume: (bytes: Uint8Array) => boolean): Promise<void> {
  const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  if (arrival?.type === "navigate") return;
  await withStore(async (store) => {
    const time = Number(sessionStorage.getItem(NAME));
    const bytes = await read(store, time);
    if (bytes && resume(bytes)) setOwn(time);
  });
}
