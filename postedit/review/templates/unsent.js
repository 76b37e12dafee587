import { ask, warnOnLeaving } from "./app.js";

// What a worker or an expert has entered and not sent, kept in the browser under the id of its task or sentence.
// `current` gives the entry for what is on the page now, or null if there is nothing to keep.
export function unsentWork(current) {
  let prefix = null;
  let isKept = true;

  // A browser may refuse storage. Then all that is left is to warn before the page is left.
  function withStorage(action, otherwise) {
    try {
      return action(localStorage);
    } catch {
      isKept = false;
      return otherwise;
    }
  }

  function keep() {
    const entry = current();
    if (entry) withStorage((storage) => storage.setItem(prefix + entry.id, JSON.stringify(entry)));
  }

  function storedEntries(storage) {
    const names = Object.keys(storage).filter((name) => name.startsWith(prefix));
    return names.map((name) => JSON.parse(storage.getItem(name)));
  }

  // Another tab may have written over this one's entry.
  addEventListener("pagehide", keep);
  warnOnLeaving(() => !isKept && current());
  return {
    keep,
    async all() {
      prefix ??= `postedit.unsent.${await ask("drafts_key")}.`;
      return withStorage(storedEntries, []);
    },
    of: (id) => withStorage((storage) => JSON.parse(storage.getItem(prefix + id)), null),
    drop: (id) => withStorage((storage) => storage.removeItem(prefix + id)),
  };
}
