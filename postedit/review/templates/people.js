import { byId, counted, element } from "../../reports/templates/text.js";
import { ask, button, once, say } from "./app.js";
import { languageName } from "./crowd.js";

let allLanguages = [];
let newLanguages = [];

// A list to tick languages in. With none ticked, a person gets them all.
function languagePicker(ticked, changed) {
  const summary = element("summary", "");
  const boxes = allLanguages.map((code) =>
    Object.assign(element("input", ""), { type: "checkbox", value: code, checked: ticked.includes(code) }),
  );
  const labels = boxes.map((box) => element("label", "", box, ` ${languageName(box.value)} (${box.value})`));
  const picker = element("details", "languages", summary, element("div", "", ...labels));
  const chosen = () => boxes.filter((box) => box.checked).map((box) => box.value);
  const summarise = () => (summary.textContent = chosen().map(languageName).join(", ") || "All languages");
  picker.addEventListener("change", () => {
    summarise();
    changed(chosen());
  });
  summarise();
  picker.hidden = allLanguages.length < 2 && !ticked.length;
  return picker;
}

// Two quick ticks must reach the server in their order.
let lastChange = Promise.resolve();
function saveLanguages(name, languages) {
  lastChange = lastChange.then(async () => {
    try {
      await ask("set_languages", { name, languages });
      say("Saved.");
    } catch (error) {
      say(`The languages of ${name} are not saved. ${error.message}`, true);
    }
  });
}

function personRow(person) {
  const { name, role, has_link, languages, done } = person;
  const work = `${role} · ${counted(done)} ${role === "worker" ? "sent" : "ranked"}`;
  const who = element("div", "", element("b", "", element("bdi", "", name)), element("p", "faint", work));
  const ending = has_link ? button("Withdraw", () => withdraw(name)) : element("span", "faint", "withdrawn");
  const tools = element(
    "div",
    "buttons",
    button("New link", () => renew(person)),
    ending,
  );
  const picker = languagePicker(languages, (chosen) => saveLanguages(name, chosen));
  return element("div", "person", who, element("div", "", picker), tools);
}

async function showPeople() {
  allLanguages = await ask("languages");
  byId("languages").replaceChildren(languagePicker(newLanguages, (chosen) => (newLanguages = chosen)));
  byId("list").replaceChildren(...(await ask("people")).map(personRow));
}

function showLink(name, token) {
  byId("whose").replaceChildren("Send this link to ", element("bdi", "", name), ". It is shown only now.");
  byId("link").value = `${location.origin}/${token}/`;
  byId("made").hidden = false;
  byId("made").scrollIntoView({ block: "nearest" });
  byId("link").select();
}

const invite = once(async () => {
  const name = byId("name").value;
  try {
    showLink(name, await ask("invite", { name, role: byId("role").value, languages: newLanguages }));
    byId("name").value = "";
  } finally {
    // If only the answer was lost, the person's row appears, and has the button for a new link.
    await showPeople();
  }
});

const renew = once(async ({ name, has_link }) => {
  if (has_link && !confirm(`The link that ${name} has now will stop working. Make a new one?`)) return;
  showLink(name, await ask("renew", { name }));
  await showPeople();
});

const withdraw = once(async (name) => {
  if (!confirm(`The link that ${name} has will stop working. Their work stays. Withdraw it?`)) return;
  await ask("withdraw", { name });
  byId("made").hidden = true;
  await showPeople();
});

byId("invite").addEventListener("submit", (event) => {
  event.preventDefault();
  invite();
});
showPeople();
