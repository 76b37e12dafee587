import { byId, element } from "../../reports/templates/text.js";

let messageTimer;
export function say(text, isProblem = false) {
  const message = byId("message");
  Object.assign(message, { textContent: text, hidden: !text, className: isProblem ? "problem" : "" });
  clearTimeout(messageTimer);
  messageTimer = setTimeout(() => (message.hidden = true), isProblem ? 12000 : 2500);
}

// Returns the server's answer. What goes wrong is thrown, and so ends the action and is shown.
export async function ask(action, values = {}, seconds = 60) {
  const request = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(values),
    signal: AbortSignal.timeout(1000 * seconds),
  };
  function lost() {
    throw new Error("The server does not answer. Your text is still here: try again when it is back.");
  }
  const answer = await fetch(`api/${action}`, request).catch(lost);
  const body = await answer.text().catch(lost);
  if (!answer.ok) throw Object.assign(new Error(body), { isRefusal: answer.status < 500 });
  return JSON.parse(body);
}
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  say(event.reason.message, true);
});

// A second click or key while an action is under way must not repeat it on the next string.
let isBusy = false;
export const once =
  (action) =>
  async (...values) => {
    if (isBusy) return;
    isBusy = true;
    try {
      await action(...values);
    } finally {
      isBusy = false;
    }
  };

export function button(label, action, key = "", className = "") {
  const made = element("button", className, label, ...(key ? [" ", element("kbd", "", key)] : []));
  made.type = "button";
  made.addEventListener("click", (event) => {
    event.stopPropagation();
    // The second click of a double click would meet the next string.
    if (event.detail <= 1) action();
  });
  return made;
}

// In milliseconds. A letter is a command only if no other comes this close to it.
const ALONE = 350;
// Once letters have shown themselves to be text, they are no commands until this long after the last.
const TYPING_PAUSE = 1200;

// On a layout without Latin letters or these digits, a key goes by its place on the keyboard.
export function keyName(event) {
  const place = /^(?:Key|Digit)(.)$/.exec(event.code)?.[1].toLowerCase();
  if (/^[a-z]$/i.test(event.key)) return event.key.toLowerCase();
  return place ?? event.key;
}

// `actions` maps a key, or a name such as "Ctrl z", to what it does outside a text box. Text that is typed
// ahead of its box must not run as commands, so a letter waits to see whether it is part of a word.
export function keys(actions) {
  let waiting = [];
  let timer;
  let typingUntil = 0;
  function runWaiting() {
    clearTimeout(timer);
    for (const name of waiting.splice(0)) actions[name]();
  }
  function takeAsText(event) {
    clearTimeout(timer);
    waiting = [];
    typingUntil = event.timeStamp + TYPING_PAUSE;
    if (event.key === " ") event.preventDefault();
    say("No text box is open, so these keys did nothing.", true);
  }
  addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter" && event.target.matches("button, a")) event.preventDefault();
    const isOwn =
      event.target.matches("textarea, input, select") ||
      (["Enter", " "].includes(event.key) && event.target.matches("button, a"));
    if (isOwn || event.altKey) return;
    const key = keyName(event);
    const hasControl = event.ctrlKey || event.metaKey;
    const name = hasControl ? `Ctrl ${event.shiftKey ? "Shift " : ""}${key}` : key;
    const isLetter = /^[a-z]$/.test(name);
    const action = Object.hasOwn(actions, name) && !(isLetter && event.shiftKey) ? actions[name] : null;
    if (name.length === 1) {
      const continuesWord = event.timeStamp < typingUntil || waiting.some((other) => other !== name);
      if (continuesWord || (!action && name !== " ")) return takeAsText(event);
    }
    if (name === "Tab") runWaiting();
    if (!action) return;
    event.preventDefault();
    if (event.repeat && !action.isHarmless) return;
    if (isLetter && !action.isHarmless) {
      clearTimeout(timer);
      waiting.push(name);
      timer = setTimeout(runWaiting, ALONE);
      return;
    }
    typingUntil = 0;
    runWaiting();
    action();
  });
}

export const digits = (action) =>
  Object.fromEntries([1, 2, 3, 4, 5, 6, 7, 8, 9].map((digit) => [digit, () => action(digit)]));

// The plural form and the length limit of a string.
export function context(string) {
  const numbers = string.examples.join(", ");
  const counts =
    string.is_single && string.examples.length === 1
      ? `for ${numbers} only`
      : `for numbers such as ${numbers}`;
  const facts = [
    string.form && `Plural form ${string.form}${numbers ? `, ${counts}` : ""}`,
    string.max_length && `At most ${string.max_length} characters`,
  ];
  return facts.filter(Boolean).map((fact) => element("p", "faint", fact));
}

// Moving changes nothing, so its keys act at once, and may be held down.
export function moves(move) {
  const down = Object.assign(() => move(1), { isHarmless: true });
  const up = Object.assign(() => move(-1), { isHarmless: true });
  return { j: down, ArrowDown: down, k: up, ArrowUp: up };
}

export const warnOnLeaving = (hasWork) =>
  addEventListener("beforeunload", (event) => hasWork() && event.preventDefault());
