list({
  searched: (row) => [row.place, plain(row.source), plain(row.translation), ...row.findings.flat()],
  wanted: (row, rule) => !rule || row.findings.some(([own]) => own === rule),
  build: (row) => element("article", "", element("p", "name faint", `${row.place} · ${row.language}`), stringOf(row)),
})();
