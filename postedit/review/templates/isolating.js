// In a right-to-left text box, %1$s shows as s$1%, and a box can hold no markup that would prevent it.
// So each code stands between two invisible characters, which are taken out of whatever leaves the box.

// An isolate, or an embedding for a text that has isolates of its own.
const MARK_PAIRS = [
  ["\u2066", "\u2069"],
  ["\u202a", "\u202c"],
];

export class IsolatingBox {
  #box;
  #codes = [];
  #marks = [];
  #isMarking = false;

  constructor(box) {
    this.#box = box;
    box.addEventListener("keydown", (event) => this.#stepOverMarks(event));
    box.addEventListener("beforeinput", (event) => this.#makeRoomFor(event.data ?? ""));
    box.addEventListener("compositionend", () => this.#markAgain());
    box.addEventListener("input", (event) => {
      if (!event.isComposing && !event.inputType?.startsWith("history")) this.#markAgain();
    });
    for (const name of ["copy", "cut"]) box.addEventListener(name, (event) => this.#copy(event));
  }

  get value() {
    return this.#bare(this.#box.value);
  }

  // With no `codes`, it is a plain box.
  set(text, codes) {
    this.#codes = [...codes].sort((one, other) => other.length - one.length);
    this.#marks = codes.length ? marksFor(text) : [];
    this.#box.value = this.#marked(text);
  }

  #bare(text) {
    return this.#marks.reduce((rest, mark) => rest.replaceAll(mark, ""), text);
  }

  #marked(text) {
    if (!this.#marks.length) return text;
    const [opening, closing] = this.#marks;
    const literals = this.#codes.map((code) => code.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    return text.replace(new RegExp(literals.join("|"), "g"), (code) => opening + code + closing);
  }

  // Returns the place in `text` that lies behind `count` characters which are no marks, outside any code's marks.
  #placeIn(text, count) {
    let place = 0;
    for (let seen = 0; seen < count; place += 1) if (!this.#marks.includes(text[place])) seen += 1;
    return this.#marks.length && text[place] === this.#marks[1] ? place + 1 : place;
  }

  #countBefore(place) {
    return this.#bare(this.#box.value.slice(0, place)).length;
  }

  #markAgain() {
    const box = this.#box;
    const wanted = this.#marked(this.value);
    if (wanted === box.value || this.#isMarking) return;
    const caret = this.#placeIn(wanted, this.#countBefore(box.selectionEnd));
    this.#isMarking = true;
    box.select();
    // Unlike setting the value, this keeps the box's own undo.
    if (document.activeElement === box && wanted) document.execCommand("insertText", false, wanted);
    else box.value = wanted;
    this.#isMarking = false;
    box.setSelectionRange(caret, caret);
  }

  // A text that is typed or pasted may hold the very characters that serve as marks. Those are its own.
  #makeRoomFor(data) {
    if (this.#isMarking || !this.#marks.some((mark) => data.includes(mark))) return;
    const box = this.#box;
    const start = this.#countBefore(box.selectionStart);
    const end = this.#countBefore(box.selectionEnd);
    box.value = this.value;
    box.setSelectionRange(start, end);
    this.#marks = marksFor(box.value + data);
  }

  // Deleting a mark alone would only bring it back.
  #stepOverMarks(event) {
    const box = this.#box;
    let place = box.selectionStart;
    if (place !== box.selectionEnd) return;
    while (event.key === "Backspace" && this.#marks.includes(box.value[place - 1])) place -= 1;
    while (event.key === "Delete" && this.#marks.includes(box.value[place])) place += 1;
    if (place !== box.selectionStart) box.setSelectionRange(place, place);
  }

  #copy(event) {
    const { value, selectionStart, selectionEnd } = this.#box;
    if (!this.#marks.length || selectionStart === selectionEnd) return;
    event.preventDefault();
    event.clipboardData.setData("text/plain", this.#bare(value.slice(selectionStart, selectionEnd)));
    if (event.type === "cut") document.execCommand("delete");
  }
}

const marksFor = (text) => MARK_PAIRS.find((pair) => !pair.some((mark) => text.includes(mark))) ?? [];
