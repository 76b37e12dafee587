import { element, plain } from "../../reports/templates/text.js";
import { button } from "./app.js";

// A box for a translation, with a button for each code of the source. A code that the text lacks is marked.
export function composer(string, { changed = () => {}, save, cancel = () => {} }) {
  const box = Object.assign(element("textarea", ""), { lang: string.language, ariaLabel: "Translation" });
  const insert = (code) => {
    box.focus();
    // Unlike setRangeText, this can be undone.
    document.execCommand("insertText", false, code);
  };
  const codes = string.codes.map((code, i) =>
    button(code, () => insert(code), i < 9 ? `Alt ${i + 1}` : "", "code"),
  );
  let start = "";
  function update() {
    codes.forEach((code, i) => code.classList.toggle("lost", !box.value.includes(string.codes[i])));
    changed();
  }
  box.addEventListener("input", update);
  box.addEventListener("keydown", (event) => {
    const code = event.altKey && !event.ctrlKey && string.codes[Number(event.code.replace("Digit", "")) - 1];
    const isSave = event.key === "Enter" && !event.shiftKey;
    // In an input method, Enter and Escape belong to the word that is being composed.
    if (event.isComposing || !(code || isSave || event.key === "Escape")) return;
    event.preventDefault();
    if (code) insert(code);
    else if (isSave) save();
    else cancel();
  });
  // A box turns every line ending into a line feed.
  const text = () => (box.value === start.replace(/\r\n?/g, "\n") ? start : box.value);
  return {
    box,
    element: element("div", "", box, element("div", "codes", ...codes)),
    text,
    isChanged: () => box.isConnected && text() !== start,
    // Puts back what was typed, over the text that `set` gave.
    restore(typed) {
      box.value = typed;
      update();
    },
    set(given) {
      start = plain(given);
      box.value = start;
      box.dir = start ? given.direction : "auto";
      update();
    },
  };
}
