import { byId, counted } from "./text.js";

export const data = JSON.parse(byId("data").textContent);
const AT_A_TIME = 100;

// Only the rows that the reader has scrolled to are built. Returns the function that filters them again.
export function list({ searched, wanted, build }) {
  let matching = [];
  function more() {
    const shown = byId("list").childElementCount;
    byId("list").append(...matching.slice(shown, shown + AT_A_TIME).map(build));
    byId("more").hidden = shown + AT_A_TIME >= matching.length;
  }
  function refresh() {
    const query = byId("search").value.toLowerCase();
    const choice = byId("show").value;
    function found(row) {
      row.searched ??= searched(row).join("\n").toLowerCase();
      return row.searched.includes(query);
    }
    matching = data.rows.filter((row) => wanted(row, choice) && (!query || found(row)));
    byId("count").textContent = `${counted(matching.length)} of ${counted(data.rows.length)}`;
    byId("list").replaceChildren();
    more();
  }
  for (const id of ["search", "show"]) byId(id).addEventListener("input", refresh);
  byId("more").addEventListener("click", more);
  new IntersectionObserver(([seen]) => seen.isIntersecting && more(), { rootMargin: "600px" }).observe(
    byId("more"),
  );
  return refresh;
}
