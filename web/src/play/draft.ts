/**
 * A copy of the unsaved world in the browser's own storage. A phone may close a hidden tab without asking, and this is
 * what brings the world back. Where storage is refused there is no draft, and the question on leaving is the only guard.
 */

const NAME = "halowell-draft";

interface Draft {
  bytes: Uint8Array;
  /** The tab that wrote it has the same in its session storage. */
  stamp: string;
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

const read = (store: IDBObjectStore) => settled(store.get(NAME) as IDBRequest<Draft | undefined>);

export async function keepDraft(bytes: Uint8Array): Promise<void> {
  await withStore((store) => {
    const stamp = String(Date.now());
    sessionStorage.setItem(NAME, stamp);
    return settled(store.put({ bytes, stamp } satisfies Draft, NAME));
  });
}

/** Another tab's draft is left alone. */
export async function discardDraft(): Promise<void> {
  await withStore(async (store) => {
    if ((await read(store))?.stamp === sessionStorage.getItem(NAME)) await settled(store.delete(NAME));
  });
}

/** It `isExpected` if this tab wrote it, and has been reloaded or come back to. A link that is followed means its own world. */
export function findDraft(): Promise<{ bytes: Uint8Array; isOwn: boolean; isExpected: boolean } | undefined> {
  return withStore(async (store) => {
    const draft = await read(store);
    const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    const isOwn = draft?.stamp === sessionStorage.getItem(NAME);
    return draft && { bytes: draft.bytes, isOwn, isExpected: isOwn && arrival?.type !== "navigate" };
  });
}

/** The draft stays on offer, but a reload does not go back to it. */
export async function disownDraft(): Promise<void> {
  await withStore(() => {
    sessionStorage.removeItem(NAME);
    return Promise.resolve();
  });
}
