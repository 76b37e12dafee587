import { byId, element, paragraph } from "../../reports/templates/text.js";
import { button, context } from "./app.js";

export function showSource(string) {
  const lines = [string.language && `Into ${languageName(string.language)}`, string.note].filter(Boolean);
  const notes = lines.map((line) => element("p", "faint", line));
  byId("source").replaceChildren(paragraph(string.source, "prompt"), ...notes, ...context(string));
}

function languageName(code) {
  try {
    return new Intl.DisplayNames("en", { type: "language" }).of(code);
  } catch {
    return code;
  }
}

// Texts that each get a number from 1 to `most`. A digit key numbers the chosen one, and moves on.
export function numbering(versions, most, label, language) {
  const numbers = new Map();
  let chosen = 0;
  const rows = versions.map((version, place) => {
    const options = Array.from({ length: version.is_own ? 0 : most }, (_, i) =>
      button(`${i + 1}`, () => give(place, i + 1)),
    );
    options.forEach((option, i) => option.setAttribute("aria-label", `${label} ${i + 1}`));
    const text = Object.assign(paragraph(version.text), { lang: language });
    const row = element(
      "div",
      "choice",
      text,
      element("div", "buttons", version.is_own ? element("span", "faint", "Your own") : "", ...options),
    );
    return { row, options };
  });
  function choose(place) {
    chosen = Math.max(0, Math.min(place, rows.length - 1));
    rows.forEach(({ row }, i) => row.classList.toggle("chosen", i === chosen));
  }
  function give(place, number) {
    if (!rows[place]?.options[number - 1]) return;
    numbers.set(versions[place].id, number);
    rows[place].options.forEach((option, i) => option.setAttribute("aria-pressed", i + 1 === number));
    choose(place + 1);
  }
  choose(0);
  byId("versions").replaceChildren(...rows.map(({ row }) => row));
  return {
    rows: rows.map(({ row }) => row),
    give,
    chosen: () => chosen,
    move: (step) => choose(chosen + step),
    isComplete: () => versions.every((version) => version.is_own || numbers.has(version.id)),
    numbers: () => Object.fromEntries(numbers),
  };
}
