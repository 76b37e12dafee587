import { data, list } from "./list.js";
import { byId, counted, element, paragraph, plain } from "./text.js";

const BINS = 20;
const { by, thresholds } = data;
const route = (row) =>
  row.checks.length || Object.entries(thresholds).some(([name, most]) => row[name] > most) ? "edit" : "ship";

function segment(row) {
  const name = element("p", "name faint", row.id);
  name.title = row.id;
  const score = element("p", `route-${route(row)}`, element("b", "", row[by].toFixed(2)), ` ${route(row)}`);
  const other = by === "hter" ? "" : element("p", "faint", `HTER ${row.hter.toFixed(2)}`);
  const checks = row.checks.map((check) => element("p", "check", `✗ ${check}`));
  const translation = element("div", "", paragraph(row.translation, "translation"), ...checks);
  return element(
    "article",
    "segment",
    element("div", "", score, other, name),
    paragraph(row.source, "source"),
    translation,
  );
}

const refresh = list({
  searched: (row) => [row.id, plain(row.source), plain(row.translation), ...row.checks],
  wanted: (row, choice) =>
    choice === "all" || choice === route(row) || (choice === "checks" && row.checks.length),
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
  made.title = `${(i / BINS).toFixed(2)} to ${((i + 1) / BINS).toFixed(2)}: ${edit} to edit, ${ship} to ship`;
  return made;
}

function update() {
  const bins = Array.from({ length: BINS }, () => ({ edit: 0, ship: 0 }));
  for (const row of data.rows) bins[Math.min(Math.floor(row[by] * BINS), BINS - 1)][route(row)] += 1;
  const edited = bins.reduce((sum, bin) => sum + bin.edit, 0);
  const total = data.rows.length;
  const percent = Math.round((100 * edited) / Math.max(total, 1));
  byId("routed").textContent =
    `${counted(edited)} of ${counted(total)} segments (${percent}%) go to an editor`;
  byId("value").textContent = thresholds[by];
  byId("histogram").replaceChildren(...bins.map(bar));
  refresh();
}

byId("threshold").value = thresholds[by];
byId("threshold").addEventListener("input", (event) => {
  thresholds[by] = Number(event.target.value);
  update();
});
update();
