// The storage behind "Remember my text": one record for each tab, so that no tab overwrites another's.

/** Starts the key of every record, and is where a tab keeps the key of its own through a reload. */
const PREFIX = "kmanifest-workbench";

export interface Saved {
  /** By the name of the input. */
  texts: Record<string, string>;
  /** The titles of the inputs that did not fit. */
  omitted: string[];
  time: number;
}

/** A browser may deny storage, and other pages of the origin may have written anything. */
function orElse<Value>(fallback: Value, work: () => Value): Value {
  try {
    return work();
  } catch {
    return fallback;
  }
}

function keys(): string[] {
  return orElse([], () => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX)));
}

function read(key: string): Saved {
  const record = orElse({}, () => JSON.parse(localStorage.getItem(key) ?? "") ?? {});
  // Earlier releases stored the texts alone.
  const { texts = record, omitted, time } = record;
  return { texts: { ...texts }, omitted: Array.isArray(omitted) ? omitted : [], time: Number(time) || 0 };
}

/** Holds a record for as long as the page lives, unless another tab does. Only secure origins have locks. */
function hold(key: string, withoutLocks: boolean): Promise<boolean> {
  return new Promise((resolve) => {
    if (!navigator.locks) return resolve(withoutLocks);
    const keep = (lock: Lock | null) => {
      resolve(lock !== null);
      return lock && new Promise(() => {});
    };
    navigator.locks.request(key, { ifAvailable: true }, keep).catch(() => resolve(withoutLocks));
  });
}

let ownKey: string | undefined;

function own(key: string): void {
  ownKey = key;
  orElse(undefined, () => sessionStorage.setItem(PREFIX, key));
}

/** Takes this tab's record, or else the latest that no open tab has. If all are taken, gives a copy of one. */
export async function claimRecord(): Promise<Saved | undefined> {
  const former = orElse(null, () => sessionStorage.getItem(PREFIX));
  const records = keys().map((key) => ({ key, saved: read(key) }));
  records.sort((a, b) => Number(b.key === former) - Number(a.key === former) || b.saved.time - a.saved.time);
  for (const { key, saved } of records) {
    if (!(await hold(key, key === former))) continue;
    own(key);
    return saved;
  }
  return records[0]?.saved;
}

/** Tells whether the storage has taken it. */
export function writeRecord(saved: Saved): boolean {
  const key = ownKey ?? `${PREFIX}:${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
  const isWritten = orElse(false, () => {
    localStorage.setItem(key, JSON.stringify(saved));
    return true;
  });
  if (isWritten && ownKey === undefined) {
    hold(key, true);
    own(key);
  }
  return isWritten;
}

export function hasRecords(): boolean {
  return keys().length > 0;
}

/** Erases those of all tabs. */
export function eraseRecords(): void {
  for (const key of keys()) localStorage.removeItem(key);
  orElse(undefined, () => sessionStorage.removeItem(PREFIX));
  ownKey = undefined;
}
