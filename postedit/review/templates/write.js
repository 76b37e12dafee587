import { byId, counted, element, paragraph } from "../../reports/templates/text.js";
import { ask, button, keys, once, say } from "./app.js";

let files = [];

async function showChanges() {
  files = await ask("changes");
  const rows = (file) =>
    file.rows.map((row) => {
      const refusal = row.refusal ? element("p", "check", `Will not be written: ${row.refusal}`) : "";
      return element(
        "article",
        "pair",
        paragraph(row.source, "source"),
        element("div", "", paragraph(row.change), refusal),
      );
    });
  const count = files.flatMap((file) => file.rows).filter((row) => !row.refusal).length;
  const write = button(
    `Write ${counted(count)} ${count === 1 ? "string" : "strings"}`,
    writeAll,
    "Enter",
    "main",
  );
  byId("tools").replaceChildren(count ? write : "No edit is waiting to be written.");
  byId("list").replaceChildren(...files.flatMap((file) => [element("h2", "", file.file), ...rows(file)]));
}

const writeAll = once(async () => {
  if (!files.length) return;
  const problems = await ask("write", {
    digests: Object.fromEntries(files.map((file) => [file.file, file.digest])),
  });
  byId("problems").replaceChildren(...problems.map((problem) => element("p", "check", problem)));
  await showChanges();
  if (!problems.length) say("Written.");
});

keys({ Enter: writeAll, Escape: () => location.assign("queue") });
showChanges();
