const kept = (text) => text.slice(1).map((part) => (typeof part === "string" ? part : part[0] === "ins" ? part[1] : "")).join("");
const bestIsEarlier = (row) => row.versions.some((one) => one.rank === 1 && one.number < row.versions.length);

list({
  searched: (row) => [row.id, row.source[1], ...row.versions.flatMap((one) => [one.worker, kept(one.text)])],
  wanted: (row, choice) => choice === "all" || (choice === "several" ? row.versions.length > 1 : bestIsEarlier(row)),
  build: tree,
})();
