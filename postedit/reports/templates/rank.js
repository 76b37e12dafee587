import { list } from "./list.js";
import { plain } from "./text.js";
import { tree } from "./tree.js";

const bestIsEarlier = (row) => row.versions.some((one) => one.rank === 1 && one.number < row.versions.length);

list({
  searched: (row) => [
    row.id,
    plain(row.source),
    ...row.versions.flatMap((one) => [one.worker, plain(one.text)]),
  ],
  wanted: (row, choice) =>
    choice === "all" || (choice === "several" ? row.versions.length > 1 : bestIsEarlier(row)),
  build: tree,
})();
