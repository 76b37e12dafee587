import { byId, counted, element, finding, paragraph, stringOf } from "../../reports/templates/text.js";
import { ask, button, context, digits, keys, moves, once, say, warnOnLeaving } from "./app.js";
import { composer } from "./composer.js";

const FILTERS = ["state", "file", "language", "rule"];
const STATES = { edited: "✎ edited", written: "✓ written", correct: "✓ correct" };
const PAGE = 50;
const shown = new Map(); // A sentence's id, to its row of data and its element.
let after = null;
let chosen = null;
let editing = null;
// Until the editor starts work, the list is sorted again as scores come in.
let isTouched = false;
let listing = 0;

const percent = (probability) => `${Math.round(100 * probability)}% likely wrong`;

function build(row) {
  const chance = row.probability === null ? "" : element("span", "chance faint", percent(row.probability));
  const place = element("p", "name faint", [row.place, row.language, row.unit].filter(Boolean).join(" · "));
  const pair = stringOf({ ...row, findings: row.findings.filter(({ rule }) => rule !== "meaning") });
  if (row.findings.some(({ rule }) => rule === "meaning")) chance.className = "chance check";
  const [left, right] = pair.children;
  right.lang = row.language;
  const terms = row.terms.map(({ source, translation: term, is_forbidden: isForbidden }) =>
    element(
      "p",
      "faint",
      "Glossary: ",
      element("bdi", "", source),
      isForbidden ? " is never " : " is ",
      element("bdi", "", term),
    ),
  );
  left.append(...context(row), ...terms);
  if (row.state === "edited")
    right.append(
      element("div", "suggestion", element("span", "state", "→"), paragraph(row.start.text, "accepted")),
    );
  row.suggestions.forEach((version, i) => {
    const about = element(
      "span",
      "faint",
      [version.is_best && "★ best", version.worker].filter(Boolean).join(" · "),
    );
    right.append(
      element(
        "div",
        "suggestion",
        button(`${i + 1}`, () => edit(row.id, version)),
        paragraph(version.text),
        about,
      ),
    );
  });
  right.append(
    element(
      "div",
      "buttons",
      button("Edit", () => edit(row.id), "Enter"),
      button("Correct as it is", markCorrect, "c"),
    ),
  );
  const head = element("div", "head", place, element("span", "state", STATES[row.state] ?? ""), chance);
  const made = element("article", `row ${row.state === "open" ? "" : "decided"}`, head, pair);
  made.tabIndex = -1;
  made.addEventListener("click", () => row.id !== editing?.id && choose(row.id));
  made.addEventListener("dblclick", () => row.id !== editing?.id && edit(row.id));
  return made;
}

function show(row, place = "append") {
  const [made, old] = [build(row), shown.get(row.id)];
  if (old) old.made.replaceWith(made);
  else byId("list")[place](made);
  made.dataset.id = row.id;
  made.classList.toggle("chosen", row.id === chosen);
  shown.set(row.id, { row, made });
  byId("none").hidden = true;
}

function mayLeave() {
  if (editing?.composer.isChanged()) say("Save this text with Enter, or drop it with Escape.", true);
  else if (editing) stopEditing();
  return !editing;
}

function choose(id) {
  isTouched = true;
  if (!mayLeave()) return false;
  shown.get(chosen)?.made.classList.remove("chosen");
  chosen = id;
  const { made } = shown.get(id);
  made.classList.add("chosen");
  made.focus({ preventScroll: true });
  made.scrollIntoView({ block: "nearest" });
  return true;
}

function move(step) {
  const next = shown.get(chosen)?.made[step > 0 ? "nextElementSibling" : "previousElementSibling"];
  if (next) choose(Number(next.dataset.id));
}

async function load(isMore = false) {
  const mine = ++listing;
  const filters = Object.fromEntries(FILTERS.map((name) => [name, byId(name).value]));
  const page = await ask("queue", { ...filters, after: isMore ? after : null });
  if (mine !== listing || (!isMore && editing)) return;
  if (!isMore) {
    shown.clear();
    byId("list").replaceChildren();
    chosen = page.rows[0]?.id;
  }
  page.rows.filter((row) => !shown.has(row.id)).forEach((row) => show(row));
  after = page.after;
  byId("more").hidden = !after;
  Object.assign(byId("none"), { hidden: shown.size > 0, textContent: "No string is here." });
}

function sortAgain() {
  if (!mayLeave()) return;
  isTouched = false;
  return load();
}

function edit(id, version) {
  if (!shown.has(id) || !choose(id)) return;
  const { row, made } = shown.get(id);
  const [checks, verdict] = [element("div", "checks"), element("div", "verdict")];
  const started = Date.now();
  let timer;
  const save = once(async () => {
    const values = {
      sentence: id,
      text: box.text(),
      parent: (version ?? row.start).id,
      seconds: (Date.now() - started) / 1000,
    };
    decided(await ask("save", values), "Saved.");
  });
  async function judge() {
    const draft = { sentence: id, text: box.text() };
    const found = await ask("check", draft);
    if (draft.text !== box.text()) return;
    checks.replaceChildren(
      ...(found.length ? found.map(finding) : [element("p", "state", "✓ passes the checks")]),
    );
    const said = await ask("score", draft);
    if (!said || draft.text !== box.text()) return;
    verdict.replaceChildren(element("p", said.is_wrong ? "check" : "faint", percent(said.probability)));
    if (said.translation.parts.some((part) => part.kind)) verdict.append(paragraph(said.translation));
  }
  function changed() {
    verdict.replaceChildren();
    clearTimeout(timer);
    timer = setTimeout(judge, 250);
  }
  const box = composer(row, { changed, save, cancel: stopEditing });
  const buttons = element(
    "div",
    "buttons",
    button("Save", save, "Enter", "main"),
    button("Cancel", stopEditing, "Esc"),
    element("span", "faint keys", "Shift Enter starts a new line"),
  );
  made.querySelector(".pair").lastChild.replaceChildren(box.element, checks, verdict, buttons);
  editing = { id, composer: box };
  box.set((version ?? row.start).text);
  box.box.focus();
}

function stopEditing() {
  const { id } = editing;
  editing = null;
  show(shown.get(id).row);
  shown.get(id).made.focus({ preventScroll: true });
}

function decided(row, message) {
  editing = null;
  show(row);
  choose(row.id);
  move(1);
  say(message);
  status();
}

const markCorrect = once(async () => {
  if (shown.has(chosen) && mayLeave())
    decided(await ask("confirm", { sentence: chosen }), "Marked as correct.");
});

const undo = once(async () => {
  if (!mayLeave()) return;
  const row = await ask("undo");
  show(row, "prepend");
  choose(row.id);
  say("Undone.");
  status();
});

async function offerFilters() {
  for (const [name, values] of Object.entries(await ask("filters"))) {
    const offered = new Set([...byId(name).options].map((option) => option.value));
    byId(name).append(...values.filter((value) => !offered.has(value)).map((value) => new Option(value)));
  }
}

async function status() {
  const { activity, problems, states, unscored } = await ask("status");
  const doing = activity === "Scoring" ? `Scoring, ${counted(unscored)} to go…` : activity && `${activity}…`;
  const counts = [
    `${counted(states.open ?? 0)} to review`,
    states.edited && `${counted(states.edited)} to write`,
  ];
  byId("count").textContent = [doing, ...counts].filter(Boolean).join(" · ");
  byId("problems").replaceChildren(...problems.map((problem) => element("p", "check", problem)));
  return [activity, unscored, states.open].join();
}

// Scores fill in where they belong, and nothing moves under the editor's hands.
async function fillIn() {
  const near = [...shown].filter(
    ([, { made }]) => Math.abs(made.getBoundingClientRect().top) < 2 * innerHeight,
  );
  const before = new Map(near.slice(0, PAGE));
  for (const row of await ask("rows", { sentences: [...before.keys()] })) {
    const old = before.get(row.id);
    if (
      row.id !== editing?.id &&
      shown.get(row.id) === old &&
      JSON.stringify(row) !== JSON.stringify(old.row)
    )
      show(row);
  }
}

async function watch(last) {
  let now = last;
  try {
    now = await status();
    if (now !== last) await offerFilters();
    if (now !== last && !isTouched && scrollY === 0) await load();
    else await fillIn();
  } catch (error) {
    byId("count").textContent = error.message;
  }
  setTimeout(watch, 1000, now);
}

for (const name of FILTERS) byId(name).addEventListener("input", sortAgain);
for (const name of FILTERS)
  byId(name).addEventListener("keydown", (event) => event.key === "Escape" && event.target.blur());
byId("more").addEventListener("click", () => load(true));
new IntersectionObserver(([seen]) => seen.isIntersecting && after && load(true), {
  rootMargin: "600px",
}).observe(byId("more"));
byId("tools").append(button("Undo", undo, "u"), button("Sort again", sortAgain, "r"));
keys({
  ...moves(move),
  ...digits(
    (digit) =>
      shown.get(chosen)?.row.suggestions[digit - 1] &&
      edit(chosen, shown.get(chosen).row.suggestions[digit - 1]),
  ),
  Enter: () => edit(chosen),
  c: markCorrect,
  u: undo,
  r: sortAgain,
  f: () => byId("state").focus(),
  w: () => location.assign("write"),
});
warnOnLeaving(() => editing?.composer.isChanged());
watch();
