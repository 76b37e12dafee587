import { element, plain } from "../../reports/templates/text.js";
import { button } from "./app.js";
import { IsolatingBox } from "./isolating.js";

const codesIn = (text) => text.parts.flatMap((part) => part.code ?? (part.parts ? codesIn(part) : []));

// A box for a translation, with a button for each code of the source. A code that the text lacks is marked.
export function composer(string, { changed = () => {}, save, cancel = () => {} }) {
  const box = Object.assign(element("textarea", ""), { lang: string.language, ariaLabel: "Translation" });
  const content = new IsolatingBox(box);
  let start = "";
  let isolated = [];
  function insert(code) {
    box.focus();
    // Unlike setRangeText, this can be undone.
    document.execCommand("insertText", false, code);
  }
  const buttons = string.codes.map((code, i) =>
    button(code, () => insert(code), i < 9 ? `Alt ${i + 1}` : "", "code"),
  );
  function update() {
    buttons.forEach((made, i) => made.classList.toggle("lost", !content.value.includes(string.codes[i])));
    changed();
  }
  box.addEventListener("input", update);
  box.addEventListener("keydown", (event) => {
    const code = event.altKey && !event.ctrlKey && string.codes[Number(event.code.replace("Digit", "")) - 1];
    const isSave = event.key === "Enter" && !event.shiftKey;
    // In an input method, Enter and Escape belong to the word that is being composed.
    if (event.isComposing || !(code || isSave || event.key === "Escape")) return;
    event.preventDefault();
    if (event.repeat) return;
    if (code) insert(code);
    else if (isSave) save();
    else cancel();
  });
  // A box turns every line ending into a line feed.
  const text = () => (content.value === start.replace(/\r\n?/g, "\n") ? start : content.value);
  return {
    box,
    element: element("div", "", box, element("div", "codes", ...buttons)),
    text,
    isChanged: () => box.isConnected && text() !== start,
    // Puts back what was typed, over the text that `set` gave.
    restore(typed) {
      content.set(typed, isolated);
      update();
    },
    set(given) {
      start = plain(given);
      box.dir = string.direction ?? (start ? given.direction : "auto");
      isolated = box.dir === "rtl" ? [...string.codes, ...codesIn(given)] : [];
      content.set(start, isolated);
      update();
    },
  };
}
