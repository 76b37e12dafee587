import { byId, counted, element } from "../../reports/templates/text.js";
import { tree } from "../../reports/templates/tree.js";
import { ask, once } from "./app.js";

const PAGE = 50;
const FIGURES = {
  sentences: "sentences",
  submissions: "submissions",
  finished: "with all four rounds",
  ranked: "ranked by the expert",
  to_rank: "left to the ranker",
};
let after = 0;

async function showWinners() {
  const rows = await ask("winners", { after });
  for (const row of rows) {
    const sureness = row.by_expert ? "by the expert" : `${Math.round(100 * row.confidence)}% sure`;
    byId("list").append(tree({ ...row, id: sureness }));
    after = row.number;
  }
  byId("more").hidden = rows.length < PAGE;
}

async function showProgress() {
  const { counts, workers, problems } = await ask("progress");
  byId("problems").replaceChildren(...problems.map((problem) => element("p", "check", problem)));
  const figure = ([name, label]) =>
    element("div", "", element("p", "figure", counted(counts[name])), element("p", "faint", label));
  byId("figures").replaceChildren(...Object.entries(FIGURES).map(figure));
  byId("effects").hidden = !workers.length;
  byId("workers").replaceChildren(
    ...workers.map(({ worker, effect, versions, best }) => {
      const cells = [
        element("bdi", "", worker),
        effect.toLocaleString("en", {
          signDisplay: "exceptZero",
          minimumFractionDigits: 2,
          maximumFractionDigits: 2,
        }),
        counted(versions),
        counted(best),
      ];
      return element("tr", "", ...cells.map((cell) => element("td", "", cell)));
    }),
  );
  byId("count").textContent = counts.waiting ? `Ranking, ${counted(counts.waiting)} to go…` : "";
  if (byId("list").childElementCount <= PAGE) {
    after = 0;
    byId("list").replaceChildren();
    await showWinners();
  }
  if (counts.waiting && !problems.length) setTimeout(showProgress, 2000);
}

byId("more").addEventListener("click", once(showWinners));
showProgress();
