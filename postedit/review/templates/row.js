// Draws one string of the queue.

import { element, finding, paragraph, plain } from "../../reports/templates/text.js";
import { button, context } from "./app.js";

const STATES = { edited: "✎ edited", conflict: "! conflict", written: "✓ written", correct: "✓ correct" };

export const likelyWrong = (probability) => `${Math.round(100 * probability)}% likely wrong`;
const label = (text) => element("p", "label", text);

export function emptyRow(id) {
  const right = element("div", "", element("div", "texts"), element("div", "editor"));
  const pair = element("div", "pair", element("div", "about"), right);
  const made = element("article", "row", element("div", "head"), pair);
  made.tabIndex = -1;
  made.dataset.id = id;
  return made;
}

// The row's edit box is left alone. `commands` has what its buttons do.
export function drawRow(made, row, drafts, commands) {
  made.classList.toggle("has-edit", row.state === "edited");
  made.classList.toggle("conflict", row.state === "conflict");
  made.querySelector(".head").replaceChildren(...headOf(row));
  made.querySelector(".about").replaceChildren(...sourceOf(row));
  const texts = made.querySelector(".texts");
  texts.lang = row.language;
  texts.replaceChildren(
    ...translationOf(row),
    ...editOf(row),
    ...row.suggestions.map((version, i) => suggestionOf(row, version, i + 1, commands)),
    ...drafts.map((draft) => draftOf(row, draft, commands)),
    actionsOf(row, commands),
  );
}

function headOf(row) {
  const name = [row.place, row.language, row.unit].filter(Boolean).join(" · ");
  const place = Object.assign(element("p", "name faint", name), { title: name });
  const state = element("span", "state", STATES[row.state] ?? "");
  // The probability is that of the file's text, which an edit has replaced.
  if (row.probability === null || row.state === "edited") return [place, state];
  const isWrong = row.findings.some((one) => one.rule === "meaning");
  return [
    place,
    state,
    element("span", `chance ${isWrong ? "check" : "faint"}`, likelyWrong(row.probability)),
  ];
}

function sourceOf(row) {
  const lines = [paragraph(row.source, "source")];
  if (row.note) lines.push(element("p", "faint", row.note));
  lines.push(...context(row), ...row.terms.map(termOf));
  const earlier = row.made_for;
  if (earlier && plain(earlier.source) !== plain(row.source)) {
    lines.push(label("Your edit was for this source"), paragraph(earlier.source, "earlier"));
  }
  if (earlier?.file) lines.push(label(`Your edit was made in ${earlier.file}`));
  return lines;
}

function termOf({ source, translation, is_forbidden }) {
  const verb = is_forbidden ? " is never " : " is ";
  return element(
    "p",
    "faint",
    "Glossary: ",
    element("bdi", "", source),
    verb,
    element("bdi", "", translation),
  );
}

function translationOf(row) {
  const lines = [];
  if (!row.is_listed) lines.push(label("This string is no longer in the files that were named. It read"));
  else if (row.state === "conflict") lines.push(label("The file now has"));
  lines.push(paragraph(row.translation, "translation"));
  if (row.state === "edited") return lines;
  const accepted = row.accepted.map((one) => ({
    ...one,
    message: `${one.message} (accepted)`,
    is_note: true,
  }));
  return [...lines, ...[...row.findings, ...accepted].map(findingOf)];
}

// The head gives the probability.
function findingOf(one) {
  return finding(one.rule === "meaning" ? { ...one, message: one.message.replace(/ \([\d.]+\)/, "") } : one);
}

function editOf(row) {
  if (!row.edit) return [];
  const text = paragraph(row.edit.text, "accepted");
  const findings = row.edit.findings.map(finding);
  if (row.state === "conflict") return [label("Your edit"), text, ...findings];
  return [element("div", "suggestion", element("span", "state", "→"), text), ...findings];
}

function suggestionOf(row, version, number, commands) {
  const about = [version.is_best && "★ best", version.worker].filter(Boolean).join(" · ");
  const start = button(`${number}`, () => commands.edit(row.id, { version }));
  return element("div", "suggestion", start, paragraph(version.text), element("span", "faint", about));
}

function draftOf(row, draft, commands) {
  const text = paragraph({ direction: row.direction ?? "auto", parts: [draft.text] });
  const resume = button("Draft, not saved", () => commands.edit(row.id, { draft }), "", "label");
  return element("div", `suggestion draft ${commands.isOpen(draft) ? "own" : ""}`, resume, text);
}

function actionsOf(row, commands) {
  const isConflict = row.state === "conflict";
  const buttons = [
    button(isConflict ? "Use or change my edit" : "Edit", () => commands.edit(row.id), "Enter"),
  ];
  if (row.edit) buttons.push(button("Drop my edit", () => commands.drop(row.id), "x"));
  else if (row.state === "correct") buttons.push(button("Review again", () => commands.drop(row.id), "x"));
  else if (row.is_listed && plain(row.translation).trim()) {
    buttons.push(button("Correct as it is", () => commands.confirm(row.id), "c"));
  }
  return element("div", "buttons actions", ...buttons);
}
