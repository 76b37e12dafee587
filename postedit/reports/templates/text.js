"use strict";
const byId = (id) => document.getElementById(id);
const counted = (number) => number.toLocaleString("en");

function element(name, className, ...children) {
  const made = document.createElement(name);
  made.className = className;
  made.append(...children);
  return made;
}

// Isolated, a code such as %(name)s or <b> reads from left to right in any text.
const CODE = /((?:<\/?\w[ -;=?-~]*>|[$%]?\{\{?[ -z|]*\}\}?|%(?:\(\w+\)|\d\$)?[\d.]*[a-z@\d])+)/;
function withCodes(text) {
  return text.split(CODE).map((part, i) => (i % 2 ? Object.assign(element("bdi", "", part), { dir: "ltr" }) : part));
}

// A text is its direction and then its parts. `mark` shows a part that is more than a string.
function paragraph([direction, ...parts], className, mark) {
  const made = element("p", `text ${className}`);
  made.dir = direction;
  for (const part of parts) made.append(...(typeof part === "string" ? withCodes(part) : [mark(part)]));
  return made;
}

const plain = (text) => text.slice(1).map((part) => (typeof part === "string" ? part : part[0])).join("");

// A word with its tag, a BAD gap, which has no text, or a span with its severity.
function mark([text, percent, kind]) {
  const made = text ? element("span", `word ${kind}`, ...withCodes(text)) : element("span", "gap", "+");
  made.style.setProperty("--chance", percent / 100);
  const what = { major: "a major error", minor: "a minor error" }[kind] ?? (text ? "to need editing" : "that words are missing");
  made.title = `${percent}% likely ${what}`;
  return made;
}

const finding = ([rule, message, isNote]) => element("p", isNote ? "faint" : "check", element("b", "", rule), " ", element("bdi", "", message));

// A source and its translation side by side, with the developer's note and the findings.
function stringOf(row) {
  const source = element("div", "", paragraph(row.source, "source", mark), row.note ? element("p", "faint", row.note) : "");
  return element("div", "pair", source, element("div", "", paragraph(row.translation, "translation", mark), ...row.findings.map(finding)));
}
