import { byId, counted, element, paragraph, plain } from "../../reports/templates/text.js";
import { ask, button, digits, keys, moves, once, say } from "./app.js";
import { hideSaved, nullIfRefused, numbering, poll, showOnly, showSource, whileWaiting } from "./crowd.js";
import { unsentWork } from "./unsent.js";

const MOST_RANKS = 9;
const skipped = [];
let recent = [];
// The open sentence with its `ranks`, or null between two sentences.
let work = null;
const unsent = unsentWork(entryOfWork);

function entryOfWork() {
  if (!work?.isTouched) return null;
  return { id: work.sentence.id, source: plain(work.sentence.source), ranks: work.ranks.numbers() };
}

function touch() {
  work.isTouched = true;
  hideSaved();
  unsent.keep();
}

const ranksInForce = (sentence) => Object.fromEntries(sentence.versions.map(({ id, rank }) => [id, rank]));

// Unsent ranks come before any new sentence, except the one that the page Progress has linked to.
async function fetchSentence() {
  const entries = await unsent.all();
  const linked = location.hash.match(/^#(\d+)$/);
  if (linked) {
    history.replaceState(null, "", location.pathname);
    return ask("sentence", { number: Number(linked[1]) });
  }
  for (const entry of entries) {
    const answer = await ask("sentence", { number: entry.id }).catch(nullIfRefused);
    if (answer && plain(answer.sentence.source) === entry.source) return answer;
  }
  return ask("sentence", { skipped });
}

async function nextSentence() {
  work = null;
  try {
    const answer = await fetchSentence();
    showRecent(await ask("ranked"));
    showSentence(answer);
  } catch (error) {
    showOnly("offline");
    poll(startNext);
    throw error;
  }
}
const startNext = once(nextSentence);

async function watchForSentence() {
  const { sentence } = await ask("sentence", { skipped });
  if (sentence && !work) await startNext();
}

// `own` are ranks that have been given on this page and not saved.
function showSentence({ done, sentence }, own = null) {
  work = null;
  byId("count").textContent = `${counted(done)} ranked`;
  showOnly(sentence ? "work" : "none");
  poll(sentence ? null : watchForSentence);
  if (!sentence) return;

  const stored = unsent.of(sentence.id);
  const unsaved = own ?? (stored?.source === plain(sentence.source) ? stored.ranks : null);
  const ranks = numbering(sentence.versions, {
    most: Math.min(sentence.versions.length, MOST_RANKS),
    label: "Rank",
    language: sentence.language,
    given: unsaved ?? ranksInForce(sentence),
    changed: touch,
  });
  work = { sentence, ranks, isTouched: Boolean(unsaved) };
  showSource(sentence);
  showEarlierRanks();
  document.activeElement.blur();
  scrollTo(0, 0);
}

function showEarlierRanks() {
  const { sentence, ranks } = work;
  const other = sentence.other_expert;
  const notice = other
    ? [element("bdi", "", other), " has ranked this sentence. Saving replaces those ranks with yours."]
    : ["This sentence has been ranked before. Saving replaces those ranks."];
  byId("notice").replaceChildren(...notice);
  byId("notice").hidden = sentence.versions.every((version) => version.rank === null);
  for (const [place, { rank }] of sentence.versions.entries()) {
    if (!other || rank === null) continue;
    const theirs = element("span", "faint theirs", element("bdi", "", other), `: rank ${rank}`);
    ranks.rows[place].lastChild.prepend(theirs);
  }
}

function showRecent(sentences) {
  recent = sentences;
  byId("history").hidden = !recent.length;
  byId("ranked").replaceChildren(...recent.map(recentRow));
}

function recentRow({ id, source, other_expert }, place) {
  const tools = element("div", "buttons");
  if (other_expert)
    tools.append(element("span", "faint", "ranked since by ", element("bdi", "", other_expert)));
  tools.append(button("Correct", () => reopen(id), place === 0 ? "b" : ""));
  return element("div", "past", paragraph(source, "name"), tools);
}

const reopen = once(async (number) => showSentence(await ask("sentence", { number })));

// Shows the ranks that another expert has saved meanwhile, beside the unsent ones.
async function showRival({ id, ranking }) {
  const answer = await ask("sentence", { number: id }).catch(() => null);
  if (answer?.sentence.other_expert && answer.sentence.ranking !== ranking) {
    showSentence(answer, work.ranks.numbers());
  }
}

const save = once(async () => {
  if (!work) return;
  const { sentence, ranks } = work;
  ranks.requireAll("Rank every translation first.");
  const sent = ranks.numbers();
  try {
    await whileWaiting(
      saveButton,
      ask("rank", { sentence: sentence.id, ranks: sent, seen: sentence.ranking }),
    );
  } catch (error) {
    await showRival(sentence);
    throw error;
  }
  if (JSON.stringify(ranks.numbers()) !== JSON.stringify(sent)) {
    throw new Error("What you changed after pressing Save is not saved yet. Save again.");
  }
  unsent.drop(sentence.id);
  say("Saved.");
  await nextSentence();
});

const skip = once(async () => {
  if (!work || (work.isTouched && !confirm("Drop the ranks that you have given?"))) return;
  skipped.push(work.sentence.id);
  unsent.drop(work.sentence.id);
  await nextSentence();
});

const saveButton = button("Save", save, "Enter", "main");
byId("tools").append(saveButton, button("Skip", skip, "s"));
keys({
  ...moves((step) => work?.ranks.move(step)),
  ...digits((digit) => work?.ranks.give(digit)),
  Enter: save,
  s: skip,
  b: () => recent.length && reopen(recent[0].id),
});
startNext();
