// The edit box of one string. Whatever it holds is kept as a draft, until it is saved or dropped.

import { element, finding, paragraph, plain } from "../../reports/templates/text.js";
import { ask, button } from "./app.js";
import { composer } from "./composer.js";
import { likelyWrong } from "./row.js";

// In milliseconds, after the last key.
const JUDGING_DELAY = 250;

// A browser has few connections. With one question of a kind under way, a save never waits for a free one.
function oneAtATime(action, seconds) {
  let isAsking = false;
  let next = null;
  return async (question) => {
    next = question;
    if (isAsking) return;
    isAsking = true;
    while (next) {
      const { values, take } = next;
      next = null;
      // These are hints. If the server is gone, the page says so elsewhere.
      await ask(action, values, seconds).then(take, () => {});
    }
    isAsking = false;
  };
}
const askChecks = oneAtATime("check");
// If every score came from the cache, the first new text has to wait for the tagger to load.
const askScore = oneAtATime("score", 600);

export class Editing {
  isSaving = false;
  #kept;
  #box;
  #made;
  #timer;
  #standing;
  #started = Date.now();
  #checks = element("div", "checks");
  #verdict = element("div", "verdict");
  #hint = element("span", "faint keys");

  // It starts from a `version`, from a `draft`, or else from the editor's edit or the file's text.
  constructor(row, made, kept, { version, draft, save, cancel }) {
    const start = version ?? row.edit ?? { id: row.basis, text: row.translation };
    this.#kept = kept;
    this.#made = made;
    this.#standing = plain(start.text);
    this.revision = draft?.revision ?? row.revision;
    this.draft = { parent: start.id, basis: row.basis, ...draft, sentence: row.id, name: kept.newName() };
    this.#box = composer(row, { changed: () => this.#changed(), save, cancel });
    const buttons = [button("Save", save, "Enter", "main"), button("Cancel", cancel, "Esc"), this.#hint];
    const parts = [this.#box.element, this.#checks, this.#verdict, element("div", "buttons", ...buttons)];
    made.querySelector(".editor").replaceChildren(...parts);
    made.classList.add("editing");
    this.#box.set(start.text);
    if (draft) {
      this.#box.restore(draft.text);
      kept.drop(draft.name);
    }
    this.#showSaving(false);
    this.#box.box.focus();
    made.scrollIntoView({ block: "nearest" });
  }

  get text() {
    return this.#box.text();
  }

  // Returns the server's answer. The box stays open meanwhile, and takes what is typed.
  async save() {
    const { sentence, parent, basis } = this.draft;
    const text = this.text;
    const seconds = Math.min((Date.now() - this.#started) / 1000, 1e6);
    this.#showSaving(true);
    try {
      const answer = await ask("save", { sentence, revision: this.revision, basis, text, parent, seconds });
      this.#standing = text;
      this.seen(answer.row);
      return answer;
    } finally {
      this.#showSaving(false);
    }
  }

  get hasUnsavedText() {
    return this.text !== this.#standing;
  }

  // The editor has been shown `row`, so the next save may replace its decision.
  seen(row) {
    this.revision = row.revision;
    this.#keep();
  }

  close() {
    this.#keep();
    clearTimeout(this.#timer);
    this.#made.querySelector(".editor").replaceChildren();
    this.#made.classList.remove("editing");
  }

  forget() {
    this.#standing = this.text;
    this.#keep();
  }

  #keep() {
    if (this.hasUnsavedText) this.#kept.keep({ ...this.draft, revision: this.revision, text: this.text });
    else this.#kept.drop(this.draft.name);
  }

  #showSaving(isSaving) {
    this.isSaving = isSaving;
    this.#hint.textContent = isSaving ? "Saving…" : "Shift Enter starts a new line";
    this.#hint.className = isSaving ? "label" : "faint keys";
  }

  #changed() {
    this.#keep();
    this.#verdict.replaceChildren();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#judge(), JUDGING_DELAY);
  }

  #judge() {
    const values = { sentence: this.draft.sentence, text: this.text };
    const ifCurrent = (show) => (answer) => answer && values.text === this.text && show(answer);
    askChecks({ values, take: ifCurrent((found) => this.#showChecks(found)) });
    askScore({ values, take: ifCurrent((said) => this.#showVerdict(said)) });
  }

  #showChecks(found) {
    const passes = element("p", "state", "✓ passes the checks");
    this.#checks.replaceChildren(...(found.length ? found.map(finding) : [passes]));
  }

  #showVerdict({ is_wrong, probability, translation }) {
    this.#verdict.replaceChildren(element("p", is_wrong ? "check" : "faint", likelyWrong(probability)));
    if (translation.parts.some((part) => part.kind)) this.#verdict.append(paragraph(translation));
  }
}
