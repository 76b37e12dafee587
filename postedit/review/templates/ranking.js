import { byId, counted } from "../../reports/templates/text.js";
import { ask, button, digits, keys, moves, once, say } from "./app.js";
import { numbering, showSource } from "./crowd.js";

const MOST_RANKS = 9;
const skipped = [];
let sentence = null;
let ranks;
let done = 0;

async function nextSentence() {
  ({ sentence } = await ask("sentence", { skipped }));
  byId("count").textContent = `${counted(done)} ranked on this visit`;
  byId("work").hidden = !sentence;
  byId("none").hidden = Boolean(sentence);
  if (!sentence) return void setTimeout(waitForSentence, 5000);
  showSource(sentence);
  ranks = numbering(
    sentence.versions,
    Math.min(sentence.versions.length, MOST_RANKS),
    "Rank",
    sentence.language,
  );
  sentence.versions.forEach((version, place) => ranks.give(place, version.rank));
  ranks.move(-Infinity);
  document.activeElement.blur();
}
const waitForSentence = () => nextSentence().catch(() => setTimeout(waitForSentence, 5000));

const save = once(async () => {
  if (!sentence) return;
  if (!ranks.isComplete()) throw new Error("Rank every translation first.");
  await ask("rank", { sentence: sentence.id, ranks: ranks.numbers() });
  done += 1;
  say("Saved.");
  await nextSentence();
});

const skip = once(async () => {
  if (!sentence) return;
  skipped.push(sentence.id);
  await nextSentence();
});

byId("tools").append(button("Save", save, "Enter", "main"), button("Skip", skip, "s"));
keys({
  ...moves((step) => ranks?.move(step)),
  ...digits((digit) => ranks?.give(ranks.chosen(), digit)),
  Enter: save,
  s: skip,
});
nextSentence();
