export const byId = (id) => document.getElementById(id);
export const counted = (number) => number.toLocaleString("en");

export function element(name, className, ...children) {
  const made = document.createElement(name);
  made.className = className;
  made.append(...children);
  return made;
}

// texts.py says what a text and its parts are.
export function paragraph(text, className = "") {
  const made = element("p", `text ${className}`, ...text.parts.map(shownPart));
  made.dir = text.direction;
  return made;
}

// The text's own characters, without those that a change took out.
export const plain = (text) => text.parts.map(plainPart).join("");

function plainPart(part) {
  if (typeof part === "string") return part;
  if (part.code) return part.code;
  return part.change === "del" ? "" : plain(part);
}

function shownPart(part) {
  if (typeof part === "string") return part;
  // Isolated, a code such as %(name)s or <b> reads from left to right in any text.
  if (part.code) return Object.assign(element("bdi", "", part.code), { dir: "ltr" });
  return part.change ? shownChange(part) : shownMark(part);
}

// The space before a changed word stays outside the mark.
function shownChange({ change, parts }) {
  const [first, ...rest] = parts;
  const hasWord = typeof first === "string" && (rest.length > 0 || first.trim());
  if (!hasWord) return element(change, "", ...parts.map(shownPart));
  const word = first.trimStart();
  const space = first.slice(0, first.length - word.length);
  return element("span", "", space, element(change, "", word, ...rest.map(shownPart)));
}

// A word with its tag, a span with its severity, or a BAD gap, which has no text.
function shownMark({ kind, percent, parts }) {
  const isGap = parts.length === 0;
  const made = isGap ? element("span", "gap", "+") : element("span", `word ${kind}`, ...parts.map(shownPart));
  made.style.setProperty("--chance", percent / 100);
  const severity = { major: "a major error", minor: "a minor error" }[kind];
  made.title = `${percent}% likely ${severity ?? (isGap ? "that words are missing" : "to need editing")}`;
  return made;
}

export function finding({ rule, message, is_note }) {
  return element("p", is_note ? "faint" : "check", element("b", "", rule), " ", element("bdi", "", message));
}

// A source and its translation side by side, with the developer's note and the findings.
export function stringOf(row) {
  const source = element("div", "", paragraph(row.source, "source"));
  if (row.note) source.append(element("p", "faint", row.note));
  const translation = element("div", "", paragraph(row.translation, "translation"));
  translation.append(...row.findings.map(finding));
  return element("div", "pair", source, translation);
}
