// The strings that the page lists, and the one that is chosen.

import { byId } from "../../reports/templates/text.js";
import { ask } from "./app.js";
import { drawRow, emptyRow } from "./row.js";

// The most rows that the server gives at once.
const PAGE = 50;
const MOST_PAGES_TO_A_PLACE = 20;
// In milliseconds. A string that has changed by itself so lately has not been read yet.
const TIME_TO_NOTICE = 1000;

// What a verdict on a string rests on.
const gist = (row) => JSON.stringify([row?.id, row?.basis, row?.findings]);
const comesBefore = (one, other) => (one.priority - other.priority || other.id - one.id) > 0;

export class Listing {
  chosen = null;
  isLoaded = false;
  // Until the editor starts work, the list is sorted again as scores come in.
  isTouched = false;
  #shown = new Map();
  #filters = {};
  #after = null;
  // It counts the lists that were asked for, so that an answer for an earlier one is ignored.
  #turn = 0;
  #surprisedAt = -Infinity;
  #kept;
  #commands;

  constructor(kept, commands) {
    this.#kept = kept;
    this.#commands = commands;
  }

  row(id) {
    return this.#shown.get(id)?.row;
  }

  element(id) {
    return this.#shown.get(id)?.made;
  }

  get hasJustChanged() {
    return performance.now() - this.#surprisedAt < TIME_TO_NOTICE;
  }

  show(row, place = "append") {
    const made = this.element(row.id) ?? emptyRow(row.id);
    if (!made.isConnected) byId("list")[place](made);
    this.#shown.set(row.id, { row, made });
    drawRow(made, row, this.#kept.draftsOf(row.id), this.#commands);
    byId("none").hidden = true;
  }

  choose(id) {
    this.#mark(id);
    this.isTouched = true;
    this.#surprisedAt = -Infinity;
    this.element(id).focus({ preventScroll: true });
    this.element(id).scrollIntoView({ block: "nearest" });
  }

  beside(step) {
    const next = this.element(this.chosen)?.[step > 0 ? "nextElementSibling" : "previousElementSibling"];
    return next ? Number(next.dataset.id) : null;
  }

  // Empties the list at once, so that no key can act on the strings of other filters.
  reset(filters) {
    this.#turn += 1;
    this.#filters = filters;
    this.isLoaded = false;
    byId("loading").hidden = false;
    this.isTouched = false;
    this.#clear();
  }

  async load() {
    this.#turn += 1;
    const turn = this.#turn;
    const page = await this.#page(null);
    if (turn !== this.#turn || (this.isLoaded && this.isTouched)) return;
    const before = this.row(this.chosen);
    this.#clear();
    this.#add(page);
    this.#mark(page.rows[0]?.id ?? null);
    this.#noteSurprise(before);
    this.isLoaded = true;
    byId("loading").hidden = true;
    byId("none").hidden = this.#shown.size > 0;
  }

  async loadMore() {
    const turn = this.#turn;
    const after = this.#after;
    if (!after) return;
    const page = await this.#page(after);
    if (turn === this.#turn && after === this.#after) this.#add(page);
  }

  // Returns the id of the string at `place`, or else of the next one in the queue.
  async reach(place) {
    for (let pages = 1; pages < MOST_PAGES_TO_A_PLACE; pages += 1) {
      if (this.row(place.id) || !this.#after || !comesBefore(this.#after, place)) break;
      await this.loadMore();
    }
    const rows = [...this.#shown.values()].map(({ row }) => row);
    return (this.row(place.id) ?? rows.find((row) => comesBefore(place, row)) ?? rows.at(-1))?.id;
  }

  // Brings the rows in sight up to date. They keep their places: nothing moves under the editor's hands.
  async refresh() {
    const isNear = ({ made }) => Math.abs(made.getBoundingClientRect().top) < 2 * innerHeight;
    const near = [this.#shown.get(this.chosen), ...[...this.#shown.values()].filter(isNear)].filter(Boolean);
    const asked = new Map(near.slice(0, PAGE).map(({ row }) => [row.id, row]));
    const rows = await ask("rows", { sentences: [...asked.keys()] });
    const before = this.row(this.chosen);
    for (const row of rows) {
      const isUntouched = this.row(row.id) === asked.get(row.id);
      if (isUntouched && JSON.stringify(row) !== JSON.stringify(asked.get(row.id))) this.show(row);
    }
    this.#noteSurprise(before);
  }

  async #page(after) {
    if (this.#filters.state !== "drafts") return ask("queue", { ...this.#filters, after });
    const sentences = new Set(this.#kept.drafts().map((draft) => draft.sentence));
    return { rows: await ask("rows", { sentences: [...sentences].slice(0, PAGE) }), after: null };
  }

  #add(page) {
    for (const row of page.rows) if (!this.row(row.id)) this.show(row);
    this.#after = page.after;
    byId("more").hidden = !page.after;
  }

  #clear() {
    this.#shown.clear();
    this.#after = null;
    this.chosen = null;
    byId("list").replaceChildren();
    byId("more").hidden = true;
    byId("none").hidden = true;
  }

  #mark(id) {
    this.element(this.chosen)?.classList.remove("chosen");
    this.chosen = id;
    this.element(id)?.classList.add("chosen");
  }

  #noteSurprise(before) {
    if (before && gist(before) !== gist(this.row(this.chosen))) this.#surprisedAt = performance.now();
  }
}
