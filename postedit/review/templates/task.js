import { byId, counted, plain } from "../../reports/templates/text.js";
import { ask, button, digits, keys, moves, once, say } from "./app.js";
import { composer } from "./composer.js";
import { hideSaved, nullIfRefused, numbering, poll, showOnly, showSource, whileWaiting } from "./crowd.js";
import { unsentWork } from "./unsent.js";

// The open task with its `ratings`, its `editor` and the `parent` that was picked, or null between two tasks.
let work = null;
let previousTask = null;
const unsent = unsentWork(entryOfWork);

function entryOfWork() {
  if (!work?.isTouched) return null;
  return {
    id: work.task.id,
    source: plain(work.task.source),
    ratings: work.ratings.numbers(),
    parent: work.parent,
    text: work.editor.text(),
  };
}

function touch() {
  if (!work) return;
  work.isTouched = true;
  hideSaved();
  unsent.keep();
  showSize();
}

function showSize() {
  const limit = work.task.max_length;
  const size = [...work.editor.text()].length;
  byId("size").hidden = !limit || !size;
  byId("size").textContent = `${counted(size)} characters`;
  byId("size").className = size > limit ? "check" : "faint";
}

function hasArrived(entry, task) {
  const isRatedSo = ({ id, stars }) => !(id in entry.ratings) || entry.ratings[id] === stars;
  return task.sent === entry.text && task.versions.every(isRatedSo);
}

// Unsent work comes before any new task. It may have arrived after all, with only the answer lost.
async function fetchTask() {
  for (const entry of await unsent.all()) {
    const answer = await ask("task", { resume: entry.id }).catch(nullIfRefused);
    if (!answer || plain(answer.task.source) !== entry.source) continue;
    if (!hasArrived(entry, answer.task)) return answer;
    unsent.drop(entry.id);
  }
  return ask("task");
}

async function nextTask() {
  try {
    showTask(await fetchTask());
  } catch (error) {
    showOnly("offline");
    poll(startNext);
    throw error;
  }
}
const startNext = once(nextTask);

// The worker may have left the desk, so a new task waits for a click before its clock starts.
async function watchForTask() {
  const hasTask = await ask("has_task");
  if (work) return;
  startButton.hidden = !hasTask;
  byId("none").hidden = hasTask;
}

function showTask({ done, task }) {
  work = null;
  byId("count").textContent = `${counted(done)} done`;
  startButton.hidden = true;
  backButton.hidden = previousTask === null || previousTask === task?.id;
  showOnly(task ? "work" : "none");
  poll(task ? null : watchForTask);
  if (!task) return;

  const stored = unsent.of(task.id);
  const entry = stored?.source === plain(task.source) ? stored : null;
  const stars = Object.fromEntries(task.versions.map((version) => [version.id, version.stars]));
  const given = entry?.ratings ?? stars;
  const ratings = numbering(task.versions, {
    most: 5,
    label: "Rate",
    language: task.language,
    given,
    changed: touch,
  });
  const editor = composer(task, { changed: touch, save: send, cancel: () => editor.box.blur() });
  const pickButtons = task.versions.map((_, place) => button("Edit", () => pick(place), "", "pick"));
  for (const [place, row] of ratings.rows.entries()) row.lastChild.append(pickButtons[place]);
  const shown = { task, ratings, editor, pickButtons, parent: null, isTouched: Boolean(entry) };

  const sentVersion = task.versions.find((version) => plain(version.text) === task.sent);
  const start = entry ? task.versions.find((version) => version.id === entry.parent) : sentVersion;
  startFrom(shown, start);
  if (entry?.text) editor.restore(entry.text);
  editor.box.disabled = task.versions.length > 0 && !start && !entry?.text;
  work = shown;

  showSource(task);
  showSent();
  showSize();
  byId("earlier").hidden = !task.versions.length;
  byId("composer").replaceChildren(editor.element);
  document.activeElement.blur();
  scrollTo(0, 0);
  if (!editor.box.disabled) goToBox();
}

function showSent() {
  const isSent = work.task.sent !== null;
  byId("notice").hidden = !isSent;
  byId("notice").textContent =
    "You have sent a translation of this sentence. Another text is saved as your correction of it.";
  skipButton.firstChild.textContent = isSent ? "Go on without a change" : "Skip this sentence";
}

function startFrom(shown, version) {
  shown.parent = version?.id ?? null;
  for (const [place, one] of shown.pickButtons.entries()) {
    one.setAttribute("aria-pressed", shown.task.versions[place] === version);
  }
  shown.editor.box.placeholder = version || !shown.task.versions.length ? "" : "Pick a translation above";
  shown.editor.set(version?.text ?? { direction: "ltr", parts: [] });
}

function goToBox() {
  work.editor.box.focus({ preventScroll: true });
  byId("own").scrollIntoView({ block: "nearest" });
}

function mayDropText() {
  const isUnsent = work.editor.isChanged() && work.editor.text() !== work.task.sent;
  return !isUnsent || confirm("Drop what you have typed?");
}

function pick(place) {
  const version = work?.task.versions[place];
  if (!version) return;
  if (version.id !== work.parent) {
    if (!mayDropText()) return;
    work.editor.box.disabled = false;
    startFrom(work, version);
  }
  goToBox();
}

async function leaveTask() {
  previousTask = work.task.id;
  work.editor.box.readOnly = true;
  work = null;
  await nextTask();
}

const send = once(async () => {
  if (!work) return;
  const { task, ratings, editor } = work;
  ratings.requireAll("Rate every translation first.");
  if (editor.box.disabled) throw new Error("Pick a translation first. You may send it unchanged.");
  const entered = () => ({
    task: task.id,
    ratings: ratings.numbers(),
    parent: work.parent,
    text: editor.text(),
  });
  const sent = entered();
  await whileWaiting(sendButton, ask("submit", sent));
  task.sent = sent.text;
  if (JSON.stringify(entered()) !== JSON.stringify(sent)) {
    showSent();
    throw new Error("What you changed after pressing Send is not saved yet. Send again.");
  }
  // An entry with another text is another tab's.
  if (unsent.of(task.id)?.text === sent.text) unsent.drop(task.id);
  say("Saved.");
  await leaveTask();
});

const skip = once(async () => {
  if (!work || !mayDropText()) return;
  const dropped = work.editor.text();
  await whileWaiting(skipButton, ask("skip", { task: work.task.id }));
  if (work.editor.text() !== dropped) return;
  unsent.drop(work.task.id);
  await leaveTask();
});

const goBack = once(async () => showTask(await ask("task", { resume: previousTask })));

const sendButton = button("Send", send, "Enter", "main");
const skipButton = button("Skip this sentence", skip);
const startButton = button("A sentence is waiting. Start", startNext, "Enter", "main");
const backButton = button("Back to the previous sentence", goBack, "", "quiet");
startButton.hidden = true;
backButton.hidden = true;
byId("tools").append(sendButton, skipButton);
byId("turns").append(startButton, backButton);
keys({
  ...moves((step) => work?.ratings.move(step)),
  ...digits((digit) => work?.ratings.give(digit)),
  Enter: () => (work ? pick(work.ratings.chosen()) : startNext()),
});
startNext();
