import { element, paragraph } from "./text.js";

const DEEPEST = 12;

function treeRow(one) {
  const rank = element(
    "p",
    "rank",
    one.rank === 1 ? "★ best" : `rank ${one.rank}`,
    element("span", "faint", ` ${one.score.toFixed(2)}`),
  );
  const branch = element(
    "div",
    "branch",
    element("span", "faint", one.parent ? "↳" : "•"),
    paragraph(one.text),
  );
  branch.style.setProperty("--depth", Math.min(one.depth, DEEPEST));
  const name = `v${one.number}${one.parent ? `, edit of v${one.parent}` : ""}`;
  const notes = [name, one.worker, one.duplicate && "duplicate", one.reason].filter(Boolean).join(" · ");
  return element(
    "div",
    one.rank === 1 ? "version best" : "version",
    rank,
    branch,
    element("p", "faint", notes),
  );
}

// A sentence, and each of its versions below the one that it edited.
export function tree(row) {
  const head = element(
    "div",
    "version",
    element("p", "name faint", row.id),
    element("b", "", paragraph(row.source, "source")),
  );
  return element("article", "", head, ...row.versions.map(treeRow));
}
