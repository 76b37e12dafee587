import { byId, element } from "../../reports/templates/text.js";

let messageTimer;
export function say(text, isProblem = false) {
  const message = byId("message");
  Object.assign(message, { textContent: text, hidden: !text, className: isProblem ? "problem" : "" });
  clearTimeout(messageTimer);
  messageTimer = setTimeout(() => (message.hidden = true), isProblem ? 12000 : 2500);
}

// Returns the server's answer. What goes wrong is thrown, and so ends the action and is shown.
export async function ask(action, values = {}) {
  const request = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(values),
  };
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
    action();
  });
  return made;
}

// `actions` maps a key to what it does while no text is being typed.
export function keys(actions) {
  addEventListener("keydown", (event) => {
    const isOwn =
      event.target.matches("textarea, input, select") ||
      (event.key === "Enter" && event.target.matches("button, a"));
    if (isOwn || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  });
}
export const digits = (action) =>
  Object.fromEntries([1, 2, 3, 4, 5, 6, 7, 8, 9].map((digit) => [digit, () => action(digit)]));

// The plural form and the length limit of a string.
export function context(string) {
  const facts = [
    string.form &&
      `Plural form ${string.form}, for ${string.is_single ? "one number only" : "several numbers"}`,
    string.max_length && `At most ${string.max_length} characters`,
  ];
  return facts.filter(Boolean).map((fact) => element("p", "faint", fact));
}

export const moves = (move) => ({
  j: () => move(1),
  ArrowDown: () => move(1),
  k: () => move(-1),
  ArrowUp: () => move(-1),
});

export const warnOnLeaving = (hasWork) =>
  addEventListener("beforeunload", (event) => hasWork() && event.preventDefault());
