import { byId, counted, element, paragraph } from "../../reports/templates/text.js";
import { ask, once } from "./app.js";
import { poll } from "./crowd.js";

const PAGE = 50;
const DEEPEST_INDENT = 12;
const FIGURES = {
  sentences: "sentences",
  submissions: "submissions",
  finished: "with all four rounds",
  ranked: "ranked by an expert",
  to_rank: "waiting for an expert",
};
const EFFECT = { signDisplay: "exceptZero", minimumFractionDigits: 2, maximumFractionDigits: 2 };
let after = 0;

function placeOf(version, by) {
  if (version.copy_of) return `copy of v${version.copy_of}`;
  if (!version.place) return by ? "not ranked" : "";
  const tie = version.is_tied ? ", tied" : "";
  if (version.is_best) return `★ best${tie}`;
  return `${by === "guess" ? "guess" : "rank"} ${version.place}${tie}`;
}

function judgeOf({ by, expert, confidence, texts }) {
  if (by === "expert") return `ranked by ${expert || "an expert"}`;
  if (by === "guess") return "guessed by a ranker that does not read the source";
  if (by !== "ranker") return texts > 1 ? "not judged yet" : "no rival text";
  return confidence === null ? "by the ranker" : `by the ranker, ${Math.round(100 * confidence)}% sure`;
}

function versionRow(version, sentence) {
  const place = element("p", version.place ? "rank" : "faint", placeOf(version, sentence.by));
  const text = Object.assign(paragraph(version.text), { lang: sentence.language });
  const branch = element("div", "branch", element("span", "faint", version.parent ? "↳" : "•"), text);
  branch.style.setProperty("--depth", Math.min(version.depth, DEEPEST_INDENT));
  const notes = element("p", "faint", `v${version.number}`);
  if (version.parent) notes.append(`, edit of v${version.parent}`);
  if (version.worker) notes.append(" · ", element("bdi", "", version.worker));
  return element("div", version.is_best ? "version best" : "version", place, branch, notes);
}

function sentenceTree(sentence) {
  const judge = element("p", "faint", element("span", "judge", judgeOf(sentence)));
  if ("mayRank" in byId("list").dataset && sentence.texts > 1) {
    const link = element("a", "", sentence.by === "expert" ? "Correct" : "Rank");
    link.href = `ranking#${sentence.number}`;
    judge.append(" · ", link);
  }
  const head = element("div", "heading", element("b", "", paragraph(sentence.source, "source")), judge);
  return element("article", "", head, ...sentence.versions.map((version) => versionRow(version, sentence)));
}

async function showWinners(from) {
  const sentences = await ask("winners", { after: from });
  if (from === 0) byId("list").replaceChildren();
  byId("list").append(...sentences.map(sentenceTree));
  after = sentences.at(-1)?.number ?? from;
  byId("more").hidden = sentences.length < PAGE;
}

function figure(count, label) {
  return element("div", "", element("p", "figure", counted(count)), element("p", "faint", label));
}

function workerRow({ worker, versions, copies, best, effect }) {
  const counts = [versions, copies, best].map((count) => element("td", "", counted(count)));
  const effectCell = element("td", "effect", effect?.toLocaleString("en", EFFECT) ?? "");
  return element("tr", "", element("td", "", element("bdi", "", worker)), ...counts, effectCell);
}

async function showProgress() {
  const { counts, has_ranker, workers, problems } = await ask("progress");
  byId("problems").replaceChildren(...problems.map((problem) => element("p", "check", problem)));
  const figures = Object.entries(FIGURES).map(([name, label]) => figure(counts[name], label));
  byId("figures").replaceChildren(...figures);
  byId("effects").hidden = !workers.length;
  byId("effects").classList.toggle(
    "unscored",
    workers.every(({ effect }) => effect === null),
  );
  byId("workers").replaceChildren(...workers.map(workerRow));
  byId("unranked").hidden = has_ranker;
  byId("count").textContent = counts.waiting ? `Ranking, ${counted(counts.waiting)} to go…` : "";
  // Someone who has asked for more is reading, and keeps their place.
  if (byId("list").childElementCount <= PAGE) await showWinners(0);
  poll(counts.waiting ? showProgress : null);
}

const showMore = once(() => showWinners(after));
byId("more").addEventListener("click", showMore);
showProgress();
