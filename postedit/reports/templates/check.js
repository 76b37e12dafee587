import { list } from "./list.js";
import { element, plain, stringOf } from "./text.js";

list({
  searched: (row) => [
    row.place,
    plain(row.source),
    plain(row.translation),
    ...row.findings.flatMap((one) => [one.rule, one.message]),
  ],
  wanted: (row, rule) => !rule || row.findings.some((one) => one.rule === rule),
  build: (row) =>
    element("article", "", element("p", "name faint", `${row.place} · ${row.language}`), stringOf(row)),
})();
