let messageTimer;
function say(text, isProblem = false) {
  const message = byId("message");
  Object.assign(message, { textContent: text, hidden: !text, className: isProblem ? "problem" : "" });
  clearTimeout(messageTimer);
  messageTimer = setTimeout(() => (message.hidden = true), isProblem ? 12000 : 2500);
}

// Returns the server's answer. What goes wrong is thrown, and so ends the action and is shown.
async function ask(action, values = {}) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(values) };
  const answer = await fetch(`api/${action}`, request).catch(() => {
    throw new Error("The server does not answer. Your text is still here: try again when it is back.");
  });
  if (!answer.ok) throw new Error(await answer.text());
  return answer.json();
}
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  say(event.reason.message, true);
});

// A second click or key while an action is under way must not repeat it on the next string.
let isBusy = false;
const once = (action) => async (...values) => {
  if (isBusy) return;
  isBusy = true;
  try {
    await action(...values);
  } finally {
    isBusy = false;
  }
};

function button(label, action, key = "", className = "") {
  const made = element("button", className, label, ...(key ? [" ", element("kbd", "", key)] : []));
  made.type = "button";
  made.addEventListener("click", (event) => {
    event.stopPropagation();
    action();
  });
  return made;
}

// `actions` maps a key to what it does while no text is being typed.
function keys(actions) {
  addEventListener("keydown", (event) => {
    const isOwn = event.target.matches("textarea, input, select") || (event.key === "Enter" && event.target.matches("button, a"));
    if (isOwn || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  });
}
const digits = (action) => Object.fromEntries([1, 2, 3, 4, 5, 6, 7, 8, 9].map((digit) => [digit, () => action(digit)]));

// The plural form and the length limit of a string.
function context(string) {
  const facts = [string.form && `Plural form ${string.form}, for ${string.is_single ? "one number only" : "several numbers"}`, string.max_length && `At most ${string.max_length} characters`];
  return facts.filter(Boolean).map((fact) => element("p", "faint", fact));
}

function showSource(string) {
  const lines = [string.language && `Into ${languageName(string.language)}`, string.note].filter(Boolean);
  const notes = lines.map((line) => element("p", "faint", line));
  byId("source").replaceChildren(paragraph(string.source, "prompt", mark), ...notes, ...context(string));
}

function languageName(code) {
  try {
    return new Intl.DisplayNames("en", { type: "language" }).of(code);
  } catch {
    return code;
  }
}

// Texts that each get a number from 1 to `most`. A digit key numbers the chosen one, and moves on.
function numbering(versions, most, label, language) {
  const numbers = new Map();
  let chosen = 0;
  const rows = versions.map((version, place) => {
    const options = Array.from({ length: version.is_own ? 0 : most }, (_, i) => button(`${i + 1}`, () => give(place, i + 1)));
    options.forEach((option, i) => option.setAttribute("aria-label", `${label} ${i + 1}`));
    const text = Object.assign(paragraph(version.text, "", mark), { lang: language });
    const row = element("div", "choice", text, element("div", "buttons", version.is_own ? element("span", "faint", "Your own") : "", ...options));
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

const moves = (move) => ({ j: () => move(1), ArrowDown: () => move(1), k: () => move(-1), ArrowUp: () => move(-1) });
