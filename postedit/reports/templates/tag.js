const BINS = 20;
let threshold = data.threshold;
const route = (row) => (row.checks.length || row.hter > threshold ? "edit" : "ship");
const plain = (text) => text.slice(1).map((part) => (typeof part === "string" ? part : part[0])).join("");

function word([text, percent, bad]) {
  // Isolated, a code such as <g1> reads from left to right in any text.
  const isCode = /^[<{%$][ -~]+$/.test(text);
  const made = text ? element(isCode ? "bdi" : "span", bad ? "word bad" : "word", text) : element("span", "gap", "+");
  if (isCode) made.dir = "ltr";
  made.style.setProperty("--chance", percent / 100);
  made.title = `${percent}% likely ${text ? "to need editing" : "that words are missing"}`;
  return made;
}

function segment(row) {
  const name = element("p", "name faint", row.id);
  name.title = row.id;
  const score = element("p", `route-${route(row)}`, element("b", "", row.hter.toFixed(2)), ` ${route(row)}`);
  const checks = row.checks.map((check) => element("p", "check", `✗ ${check}`));
  const translation = element("div", "", paragraph(row.translation, "translation", word), ...checks);
  return element("article", "segment", element("div", "", score, name), paragraph(row.source, "source", word), translation);
}

const refresh = list({
  searched: (row) => [row.id, plain(row.source), plain(row.translation), ...row.checks],
  wanted: (row, choice) => choice === "all" || choice === route(row) || (choice === "checks" && row.checks.length),
  build: segment,
});

function bar({ edit, ship }, i, bins) {
  const parts = Object.entries({ edit, ship }).map(([name, count]) => {
    const part = element("span", name);
    part.style.flex = count;
    return part;
  });
  const made = element("div", "", ...parts);
  const share = (edit + ship) / Math.max(1, ...bins.map((bin) => bin.edit + bin.ship));
  made.style.height = share ? `max(2px, ${100 * share}%)` : "0";
  made.title = `HTER ${(i / BINS).toFixed(2)} to ${((i + 1) / BINS).toFixed(2)}: ${edit} to edit, ${ship} to ship`;
  return made;
}

function update() {
  const bins = Array.from({ length: BINS }, () => ({ edit: 0, ship: 0 }));
  for (const row of data.rows) bins[Math.min(Math.floor(row.hter * BINS), BINS - 1)][route(row)] += 1;
  const [edited, total] = [bins.reduce((sum, bin) => sum + bin.edit, 0), data.rows.length];
  const percent = Math.round((100 * edited) / Math.max(total, 1));
  byId("routed").textContent = `${counted(edited)} of ${counted(total)} segments (${percent}%) go to an editor`;
  byId("value").textContent = threshold;
  byId("histogram").replaceChildren(...bins.map(bar));
  refresh();
}

byId("threshold").value = threshold;
byId("threshold").addEventListener("input", (event) => {
  threshold = Number(event.target.value);
  update();
});
update();
