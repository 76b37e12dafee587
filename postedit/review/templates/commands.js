// What the editor's keys and buttons do. Each message is said only once the server has answered.

import { plain } from "../../reports/templates/text.js";
import { ask, once, say } from "./app.js";
import { Editing } from "./editing.js";
import { Listing } from "./listing.js";

export class Commands {
  editing = null;
  // The steps that can be undone and redone, and how many answers of this page's own have changed them.
  steps = { undo: null, redo: null };
  answers = 0;
  #kept;
  #changed;
  #turns = Promise.resolve();
  // A step whose undoing or redoing got no answer. The next try is for that one, whatever has happened since.
  #unanswered = {};

  // `changed` is called when the place, a draft or a decision may have changed.
  constructor(kept, changed) {
    this.#kept = kept;
    this.#changed = changed;
    this.list = new Listing(kept, this);
  }

  isOpen(draft) {
    return draft.name === this.editing?.draft.name;
  }

  choose(id) {
    if (!this.list.row(id) || id === this.editing?.draft.sentence) return;
    this.close();
    this.list.choose(id);
    this.#changed();
  }

  edit(id, { version, draft } = {}) {
    if (!this.list.row(id)) return;
    this.close();
    this.list.choose(id);
    const row = this.list.row(id);
    this.editing = new Editing(row, this.list.element(id), this.#kept, {
      version,
      draft: version ? undefined : (draft ?? this.#kept.draftsOf(id)[0]),
      save: () => this.#save(),
      cancel: () => this.#cancel(),
    });
    this.list.show(row);
    this.#changed();
  }

  // Its text stays, as a draft.
  close() {
    const closing = this.editing;
    if (!closing) return;
    this.editing = null;
    closing.close();
    this.#redraw(closing.draft.sentence);
  }

  confirm = once(async (id) => {
    const row = this.list.row(id);
    if (!row) return;
    if (this.list.hasJustChanged)
      throw new Error("Not marked: this string has just changed. Look at it again.");
    const findings = row.findings.map(({ rule, message }) => ({ rule, message }));
    const { row: now } = await this.#decide("confirm", row, { basis: row.basis, findings });
    say(now.edit ? "Marked as correct. It stays fuzzy until you write the file." : "Marked as correct.");
    this.#advance(id);
  });

  drop = once(async (id) => {
    const row = this.list.row(id);
    if (!row || !(row.edit || row.state === "correct")) return;
    await this.#decide("drop", row);
    say(row.edit ? "Your edit is dropped. Undo brings it back." : "It is no longer marked as correct.");
  });

  // `direction` is "undo" or "redo". Several presses are carried out in turn.
  async turn(direction) {
    const done = this.#turns.then(() => this.#turn(direction));
    this.#turns = done.catch(() => {});
    await done;
  }

  async #turn(direction) {
    const step = this.#unanswered[direction] ?? this.steps[direction];
    if (!step) return say(`There is nothing to ${direction}.`);
    this.#unanswered = { [direction]: step };
    const answer = await ask(direction, { step }).catch((error) => {
      if (error.isRefusal) this.#unanswered = {};
      throw error;
    });
    this.#take(answer);
    this.list.show(answer.row, "prepend");
    if (!this.editing) this.choose(answer.row.id);
    say(direction === "undo" ? "Undone." : "Redone.");
  }

  async #decide(action, row, values = {}) {
    say("Saving…");
    try {
      return this.#take(await ask(action, { sentence: row.id, revision: row.revision, ...values }));
    } catch (error) {
      if (error.isRefusal) await this.#showAnew(row.id);
      throw error;
    }
  }

  async #save() {
    const editing = this.editing;
    const id = editing.draft.sentence;
    const row = this.list.row(id);
    if (editing.isSaving) return;
    if ([row.translation, row.edit?.text ?? row.translation].every((text) => plain(text) === editing.text)) {
      this.#cancel();
      return say(
        editing.text ? "Nothing was changed. To mark it as correct, press c." : "Nothing was changed.",
      );
    }
    say("");
    const answer = await editing.save().catch(async (error) => {
      if (error.isRefusal) editing.seen(await this.#showAnew(id));
      throw error;
    });
    this.#take(answer);
    if (editing.hasUnsavedText)
      return say("Saved, but not what you have typed since. Press Enter again.", true);
    if (this.editing === editing) this.#cancel();
    if (answer.row.state === "conflict")
      return say("Kept, but the file has changed meanwhile. Look at both.", true);
    say("Saved.");
    this.#advance(id);
  }

  #cancel() {
    const id = this.editing.draft.sentence;
    this.editing.forget();
    this.close();
    this.choose(id);
  }

  // The editor may have gone elsewhere while the answer was on its way.
  #advance(id) {
    if (this.list.chosen === id && !this.editing) this.choose(this.list.beside(1) ?? id);
  }

  #take(answer) {
    this.steps = answer.steps;
    this.answers += 1;
    this.#unanswered = {};
    if (this.list.row(answer.row.id)) this.list.show(answer.row);
    this.#changed();
    return answer;
  }

  async #showAnew(id) {
    const [row] = await ask("rows", { sentences: [id] });
    if (this.list.row(id)) this.list.show(row);
    return row;
  }

  #redraw(id) {
    if (this.list.row(id)) this.list.show(this.list.row(id));
  }
}
