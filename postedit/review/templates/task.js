import { byId, counted } from "../../reports/templates/text.js";
import { ask, button, digits, keys, moves, once, say, warnOnLeaving } from "./app.js";
import { composer } from "./composer.js";
import { numbering, showSource } from "./crowd.js";

let task = null;
let ratings;
let box;
let parent;

async function nextTask() {
  const answer = await ask("task");
  task = answer.task;
  byId("count").textContent = `${counted(answer.done)} done`;
  byId("work").hidden = !task;
  byId("none").hidden = Boolean(task);
  if (!task) return void setTimeout(waitForTask, 5000);
  showSource(task);
  ratings = numbering(task.versions, 5, "Rate", task.language);
  ratings.rows.forEach((row, place) => row.append(button("Edit this", () => pick(place))));
  byId("earlier").hidden = !task.versions.length;
  box = composer(task, { save: submit, cancel: () => box.box.blur() });
  parent = null;
  box.set({ direction: "ltr", parts: [] });
  box.box.disabled = task.versions.length > 0;
  box.box.placeholder = box.box.disabled ? "Pick a translation above to start from" : "";
  byId("composer").replaceChildren(box.element);
  document.activeElement.blur();
  box.box.focus();
}
const waitForTask = () => nextTask().catch(() => setTimeout(waitForTask, 5000));

function pick(place) {
  if (!task?.versions[place] || (box.isChanged() && !confirm("Drop what you have typed?"))) return;
  parent = task.versions[place].id;
  ratings.rows.forEach((row, i) => row.lastChild.setAttribute("aria-pressed", i === place));
  box.box.disabled = false;
  box.set(task.versions[place].text);
  box.box.focus();
}

const submit = once(async () => {
  if (!ratings.isComplete()) throw new Error("Rate every translation first.");
  if (box.box.disabled) throw new Error("Pick a translation first. You may send it unchanged.");
  await ask("submit", { task: task.id, ratings: ratings.numbers(), parent, text: box.text() });
  say("Saved.");
  await nextTask();
});

const skip = once(async () => {
  await ask("skip", { task: task.id });
  await nextTask();
});

byId("tools").append(button("Send", submit, "Enter", "main"), button("Skip this sentence", skip));
keys({
  ...moves((step) => ratings?.move(step)),
  ...digits((digit) => ratings?.give(ratings.chosen(), digit)),
  Enter: () => pick(ratings?.chosen()),
});
warnOnLeaving(() => task && box.isChanged());
nextTask();
