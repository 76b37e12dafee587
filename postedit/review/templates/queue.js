// The page Review: its filters and keys, and what it learns from the server every second.

import { byId, counted, element } from "../../reports/templates/text.js";
import { ask, button, digits, keys, moves, warnOnLeaving } from "./app.js";
import { Commands } from "./commands.js";
import { Kept } from "./kept.js";

const FILTERS = ["state", "file", "language", "rule"];
const WATCH_MILLISECONDS = 1000;
// They are made once the server has said which store this is.
let kept;
let commands;
// The place that this tab had before, until the list has been brought back to it.
let earlierPlace;
let conflicts = 0;

const filters = () => Object.fromEntries(FILTERS.map((name) => [name, byId(name).value]));
const several = (count, one, many) => `${counted(count)} ${count === 1 ? one : many}`;

function offer(name, values) {
  const offered = new Set([...byId(name).options].map((option) => option.value));
  byId(name).append(...values.filter((value) => !offered.has(value)).map((value) => new Option(value)));
}

function keepPlace() {
  const { list, editing } = commands;
  const row = list.isTouched && list.row(list.chosen);
  const string = row ? { id: row.id, priority: row.priority, isEditing: Boolean(editing) } : earlierPlace;
  kept.place = { filters: filters(), string };
  showNotices();
}

async function returnToPlace() {
  const { list } = commands;
  const place = earlierPlace;
  const id = await list.reach(place);
  const hasDraft = place.isEditing && kept.draftsOf(place.id).length > 0;
  if (hasDraft && id !== place.id) list.show((await ask("rows", { sentences: [place.id] }))[0], "prepend");
  if (earlierPlace !== place) return;
  earlierPlace = null;
  if (list.isTouched) return;
  if (hasDraft) commands.edit(place.id);
  else commands.choose(id);
}

function listAgain() {
  // The next Enter is meant for the list, not for the button that was clicked.
  if (document.activeElement.matches("button")) document.activeElement.blur();
  commands.close();
  commands.list.reset(filters());
  earlierPlace = null;
  keepPlace();
  return commands.list.load();
}

function showOnly(state) {
  for (const name of FILTERS) byId(name).value = name === "state" ? state : "";
  return listAgain();
}

function showNotices() {
  const drafts = kept.drafts().filter((draft) => !commands.isOpen(draft)).length;
  const notices = [
    { count: conflicts, state: "conflict", text: several(conflicts, "conflict", "conflicts") },
    { count: drafts, state: "drafts", text: several(drafts, "unsaved draft", "unsaved drafts") },
  ].filter(({ count }) => count);
  const buttons = notices.map(({ state, text }) => button(text, () => showOnly(state), "", "label"));
  replaceIfChanged(byId("notices"), buttons);
}

// What stays the same must keep its focus, and any text that is selected in it.
function replaceIfChanged(parent, children) {
  if (parent.textContent !== children.map((child) => child.textContent).join(""))
    parent.replaceChildren(...children);
}

function showStatus({ activity, problems, states, unscored }) {
  const doing = activity === "Scoring" ? `Scoring, ${counted(unscored)} to go` : activity;
  const facts = [
    doing && `${doing}…`,
    `${counted(states.open ?? 0)} to review`,
    states.edited && `${counted(states.edited)} to write`,
  ];
  byId("count").textContent = facts.filter(Boolean).join(" · ");
  replaceIfChanged(
    byId("problems"),
    problems.map((problem) => element("p", "check", problem)),
  );
  conflicts = states.conflict;
  showNotices();
}

function bindKeys() {
  const { list } = commands;
  const undo = () => commands.turn("undo");
  const redo = () => commands.turn("redo");
  function startFrom(digit) {
    const version = list.row(list.chosen)?.suggestions[digit - 1];
    if (version) commands.edit(list.chosen, { version });
  }
  byId("tools").append(button("Undo", undo, "u"), button("Redo", redo, "y"), button("Sort", listAgain, "r"));
  keys({
    ...moves((step) => commands.choose(list.beside(step))),
    ...digits(startFrom),
    Enter: () => commands.edit(list.chosen),
    c: () => commands.confirm(list.chosen),
    x: () => commands.drop(list.chosen),
    u: undo,
    y: redo,
    "Ctrl z": undo,
    "Ctrl y": redo,
    "Ctrl Shift z": redo,
    r: listAgain,
    f: () => byId("state").focus(),
    w: () => location.assign("write"),
  });
}

function bindControls() {
  const { list } = commands;
  for (const name of FILTERS) {
    byId(name).addEventListener("input", listAgain);
    byId(name).addEventListener("keydown", (event) => {
      if (!["Escape", "Enter"].includes(event.key)) return;
      event.preventDefault();
      event.target.blur();
    });
  }
  const clicked = (event) => Number(event.target.closest(".row")?.dataset.id);
  byId("list").addEventListener("click", (event) => commands.choose(clicked(event)));
  byId("list").addEventListener("dblclick", (event) => {
    if (!event.target.closest("button, .editing")) commands.edit(clicked(event));
  });
  byId("more").addEventListener("click", () => list.loadMore());
  const loadWhenNear = ([seen]) => seen.isIntersecting && list.loadMore();
  new IntersectionObserver(loadWhenNear, { rootMargin: "600px" }).observe(byId("more"));
  // Another tab may have taken this one's draft over, and dropped it.
  addEventListener("pagehide", () => commands.close());
  warnOnLeaving(() => kept.isAtRisk);
}

function setUp(draftsKey) {
  kept = new Kept(draftsKey);
  commands = new Commands(kept, keepPlace);
  earlierPlace = kept.place.string;
  for (const [name, value] of Object.entries(kept.place.filters ?? {})) {
    offer(name, [value]);
    byId(name).value = value;
  }
  commands.list.reset(filters());
  bindKeys();
  bindControls();
}

// Returns what the order of the queue depends on. `before` is that of the last look.
async function look(before) {
  const answers = commands?.answers;
  const status = await ask("status");
  if (!commands) setUp(status.drafts_key);
  // An answer that overtook this one knows better.
  if (commands.answers === (answers ?? 0)) commands.steps = status.steps;
  showStatus(status);
  const { list } = commands;
  const now = JSON.stringify([status.activity, status.unscored, status.states]);
  const mayMove = !list.isTouched && scrollY === 0;
  if (!list.isLoaded || (now !== before && mayMove)) await list.load();
  else await list.refresh();
  if (earlierPlace && list.isLoaded) await returnToPlace();
  if (now !== before) {
    for (const [name, values] of Object.entries(await ask("filters"))) offer(name, values);
  }
  return now;
}

async function watch(before) {
  const now = await look(before).catch((error) => {
    byId("count").textContent = error.message;
    return before;
  });
  setTimeout(watch, WATCH_MILLISECONDS, now);
}

watch();
