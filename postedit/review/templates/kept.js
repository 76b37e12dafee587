// What the editor's browser keeps: drafts until they are saved or dropped, and each tab's place in the queue.

export class Kept {
  #prefix;
  // The drafts that the browser would not store. They last while the page is open.
  #unstored = new Map();

  // `key` tells this store from others that are served at the same address.
  constructor(key) {
    this.#prefix = `postedit ${key}`;
  }

  get isAtRisk() {
    return this.#unstored.size > 0;
  }

  // Each time a box is opened, its draft gets a name of its own, so two tabs never overwrite each other's.
  newName() {
    return `${this.#prefix} draft ${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
  }

  // Returns the drafts of every tab, the newest first.
  drafts() {
    const names = attempt(() => Object.keys(localStorage)) ?? [];
    const own = names.filter(
      (name) => name.startsWith(`${this.#prefix} draft `) && !this.#unstored.has(name),
    );
    const stored = own.map((name) => attempt(() => JSON.parse(localStorage.getItem(name))));
    return [...stored.filter(Boolean), ...this.#unstored.values()].sort(
      (one, other) => other.time - one.time,
    );
  }

  draftsOf(sentence) {
    return this.drafts().filter((draft) => draft.sentence === sentence);
  }

  keep(draft) {
    const dated = { ...draft, time: Date.now() };
    this.#unstored.set(draft.name, dated);
    attempt(() => {
      localStorage.setItem(draft.name, JSON.stringify(dated));
      this.#unstored.delete(draft.name);
    });
  }

  drop(name) {
    this.#unstored.delete(name);
    attempt(() => localStorage.removeItem(name));
  }

  get place() {
    return attempt(() => JSON.parse(sessionStorage.getItem(this.#prefix))) ?? {};
  }

  set place(place) {
    attempt(() => sessionStorage.setItem(this.#prefix, JSON.stringify(place)));
  }
}

// A browser's storage may be full, or switched off.
function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}
