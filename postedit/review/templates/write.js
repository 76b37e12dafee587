import { byId, counted, element, paragraph } from "../../reports/templates/text.js";
import { ask, button, keys, once, say } from "./app.js";

// Hundreds of files may have to be read.
const MOST_SECONDS = 600;
let files = [];

const stringCount = (count) => `${counted(count)} ${count === 1 ? "string" : "strings"}`;
const isWritable = (row) => !row.refusal;
const allRows = () => files.flatMap((file) => file.rows);

function changeOf(row) {
  const right = element("div", "", paragraph(row.change));
  if (row.refusal) right.append(element("p", "check", `Will not be written: ${row.refusal}`));
  else if (row.stays_fuzzy) {
    right.append(
      element("p", "label", "It stays fuzzy until each form of its plural is edited or marked correct."),
    );
  } else if (row.is_fuzzy) right.append(element("p", "faint", "It will no longer be fuzzy."));
  const left = element("div", "", paragraph(row.source, "source"), element("p", "name faint", row.unit));
  return element("article", "pair", left, right);
}

async function showChanges() {
  const changes = await ask("changes", {}, MOST_SECONDS);
  files = changes.files;
  const count = allRows().filter(isWritable).length;
  const nothing = files.length ? "None of these can be written." : "No edit is waiting to be written.";
  byId("tools").replaceChildren(
    count ? button(`Write ${stringCount(count)}`, writeAll, "Enter", "main") : nothing,
  );
  const conflicts = `Left out for a conflict, which the page Review shows: ${stringCount(changes.conflicts)}.`;
  byId("notices").replaceChildren(...(changes.conflicts ? [element("p", "label", conflicts)] : []));
  byId("list").replaceChildren(
    ...files.flatMap((file) => [element("h2", "", file.file), ...file.rows.map(changeOf)]),
  );
}

const writeAll = once(async () => {
  const ready = files.filter((file) => file.rows.some(isWritable));
  if (!ready.length) return say("Nothing was written.", true);
  const shown = allRows().length;
  const digests = Object.fromEntries(ready.map((file) => [file.file, file.digest]));
  byId("count").textContent = "Writing…";
  try {
    const { written, problems } = await ask("write", { digests }, MOST_SECONDS);
    byId("problems").replaceChildren(...problems.map((problem) => element("p", "check", problem)));
    if (written === shown) say("Written.");
    else
      say(
        written
          ? `Only ${counted(written)} of ${stringCount(shown)} could be written.`
          : "Nothing was written.",
        true,
      );
  } catch (error) {
    if (error.isRefusal) throw error;
    throw new Error("The server did not answer. What is still listed here, once it is back, is not written.");
  } finally {
    byId("count").textContent = "";
    await showChanges();
  }
});

keys({ Enter: writeAll, Escape: () => location.assign("queue") });
showChanges();
