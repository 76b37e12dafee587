const DEEPEST = 12;
const kept = (text) => text.slice(1).map((part) => (typeof part === "string" ? part : part[0] === "ins" ? part[1] : "")).join("");

function change([name, text]) {
  const words = text.trimStart() || text;
  return element("span", "", text.slice(0, text.length - words.length), element(name, "", words));
}

function version(one) {
  const rank = element("p", "rank", one.rank === 1 ? "★ best" : `rank ${one.rank}`, element("span", "faint", ` ${one.score.toFixed(2)}`));
  const branch = element("div", "branch", element("span", "faint", one.parent ? "↳" : "•"), paragraph(one.text, "", change));
  branch.style.setProperty("--depth", Math.min(one.depth, DEEPEST));
  const name = `v${one.number}${one.parent ? `, edit of v${one.parent}` : ""}`;
  const notes = [name, one.worker, one.duplicate && "duplicate"].filter(Boolean).join(" · ");
  return element("div", one.rank === 1 ? "version best" : "version", rank, branch, element("p", "faint", notes));
}

const bestIsEarlier = (row) => row.versions.some((one) => one.rank === 1 && one.number < row.versions.length);

list({
  searched: (row) => [row.id, row.source[1], ...row.versions.flatMap((one) => [one.worker, kept(one.text)])],
  wanted: (row, choice) => choice === "all" || (choice === "several" ? row.versions.length > 1 : bestIsEarlier(row)),
  build: (row) => {
    const head = element("div", "version", element("p", "name faint", row.id), element("b", "", paragraph(row.source, "source")));
    return element("article", "", head, ...row.versions.map(version));
  },
})();
