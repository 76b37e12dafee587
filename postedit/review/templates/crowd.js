import { byId, element, paragraph } from "../../reports/templates/text.js";
import { button, context, say } from "./app.js";

const POLL_MILLISECONDS = 3000;

export function showSource(string) {
  const lines = [string.language && `Into ${languageName(string.language)}`, string.note].filter(Boolean);
  const notes = lines.map((line) => element("p", "faint", line));
  byId("source").replaceChildren(paragraph(string.source, "prompt"));
  byId("about").replaceChildren(...notes, ...context(string));
}

export function languageName(code) {
  try {
    return new Intl.DisplayNames("en", { type: "language" }).of(code.replaceAll("_", "-"));
  } catch {
    return code;
  }
}

// Shows the work, or else the paragraph "none" or "offline".
export function showOnly(id) {
  for (const part of ["work", "none", "offline"]) byId(part).hidden = part !== id;
}

// Runs `action` every few seconds until another, or null, takes its place. A failure is only tried again.
let polled = null;
let pollTimer;
export function poll(action) {
  clearTimeout(pollTimer);
  polled = action;
  if (!action) return;
  pollTimer = setTimeout(async () => {
    await action().catch(() => {});
    if (polled === action) poll(action);
  }, POLL_MILLISECONDS);
}

// For `catch`: a refusal gives null, while a lost answer stays an error.
export function nullIfRefused(error) {
  if (!error.isRefusal) throw error;
  return null;
}

// "Saved." was said of the sentence before, and must not stand beside new work.
export function hideSaved() {
  if (byId("message").textContent === "Saved.") say("");
}

// Says on a button that its request is under way.
export async function whileWaiting(pressed, request) {
  pressed.setAttribute("aria-busy", "true");
  try {
    return await request;
  } finally {
    pressed.removeAttribute("aria-busy");
  }
}

// Texts that each get a number from 1 to `most`. A digit key numbers the chosen one, and moves on.
// `given` maps the versions that have a number already to that number.
export function numbering(versions, { most, label, language, given, changed }) {
  const numbers = new Map();
  let chosen = 0;
  const options = versions.map((version, place) => {
    const count = version.is_own ? 0 : most;
    return Array.from({ length: count }, (_, index) => option(place, index + 1));
  });
  const rows = versions.map((version, place) => {
    const text = Object.assign(paragraph(version.text), { lang: language });
    const own = version.is_own ? element("span", "faint", "Your own") : "";
    return element("div", "choice", text, element("div", "buttons", own, ...options[place]));
  });

  function option(place, number) {
    const made = button(`${number}`, () => {
      // The page must not move under a finger, or the next tap would look like half of a double tap.
      give(place, number, highlight);
      // Enter must go on to the next step, and not press this button again.
      made.blur();
    });
    made.setAttribute("aria-label", `${label} ${number}`);
    return made;
  }

  function highlight(place) {
    chosen = Math.max(0, Math.min(place, rows.length - 1));
    for (const [index, row] of rows.entries()) row.classList.toggle("chosen", index === chosen);
  }

  function choose(place) {
    highlight(place);
    rows[chosen]?.scrollIntoView({ block: "nearest" });
  }

  function mark(place, number) {
    if (!options[place]?.[number - 1]) return false;
    numbers.set(versions[place].id, number);
    for (const [index, one] of options[place].entries())
      one.setAttribute("aria-pressed", index + 1 === number);
    return true;
  }

  function give(place, number, goTo) {
    if (!mark(place, number)) return;
    goTo(place + 1);
    changed();
  }

  const firstMissing = () => versions.findIndex((version) => !version.is_own && !numbers.has(version.id));
  for (const [place, version] of versions.entries()) mark(place, given[version.id]);
  highlight(firstMissing());
  byId("versions").replaceChildren(...rows);
  return {
    rows,
    give: (number) => give(chosen, number, choose),
    chosen: () => chosen,
    move: (step) => choose(chosen + step),
    numbers: () => Object.fromEntries(numbers),
    // Takes the person to a text that has no number yet, and tells them why.
    requireAll(message) {
      if (firstMissing() < 0) return;
      document.activeElement.blur();
      choose(firstMissing());
      throw new Error(message);
    },
  };
}
