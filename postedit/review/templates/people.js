import { byId, counted, element } from "../../reports/templates/text.js";
import { ask, button } from "./app.js";

async function showPeople() {
  const everyone = await ask("people");
  byId("table").hidden = !everyone.length;
  byId("list").replaceChildren(
    ...everyone.map(({ name, role, has_link, done }) => {
      const actions = [
        button("New link", () => invite(name, role)),
        has_link ? button("Withdraw", () => withdraw(name)) : element("span", "faint", "withdrawn"),
      ];
      const cells = [
        element("bdi", "", name),
        role,
        role === "worker" ? counted(done) : "",
        element("div", "buttons", ...actions),
      ];
      return element("tr", "", ...cells.map((cell) => element("td", "", cell)));
    }),
  );
}

async function invite(name, role) {
  const token = await ask("invite", { name, role });
  byId("whose").replaceChildren(
    "Send this link to ",
    element("bdi", "", name),
    ". It is shown only now, and replaces any earlier one.",
  );
  byId("link").value = `${location.origin}/${token}/`;
  byId("made").hidden = false;
  byId("link").select();
  await showPeople();
}

async function withdraw(name) {
  await ask("withdraw", { name });
  byId("made").hidden = true;
  await showPeople();
}

byId("invite").addEventListener("submit", async (event) => {
  event.preventDefault();
  await invite(byId("name").value, byId("role").value);
  byId("name").value = "";
});
showPeople();
