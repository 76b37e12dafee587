import { createI18n } from "vue-i18n";
import { catalogue, printVerdicts, value } from "./verdicts.js";

function refuse(reason) {
  throw new Error(reason);
}

const { global: i18n } = createI18n({
  legacy: false,
  fallbackLocale: false,
  warnHtmlMessage: false,
  missing: (_language, key) => refuse(`no key ${key}`),
  // Every form is shown in turn, whatever rule a project has.
  pluralRules: new Proxy({}, { get: () => (turn, forms) => turn % forms }),
});
// The compiler prints an error, and then throws it.
console.error = () => {};

const loaded = new Set();
const TURNS = [0, 1, 2, 3, 4, 5, 6];

const namesIn = (text) => [...text.matchAll(/\{\s*([\w$-]+)\s*\}/g)].map((found) => found[1]);

// vue-i18n shows nothing for a value that it lacks, so such a name is given a mark that tells.
const LACKING = "⟦lacking⟧";

function valuesOf(source, text) {
  const values = {};
  for (const name of namesIn(text)) values[name] = LACKING;
  for (const name of namesIn(source)) values[name] = value(name);
  if (source.includes("|")) values.count = values.n = value("count");
  return values;
}

printVerdicts((language, key) => {
  if (!loaded.has(language)) i18n.setLocaleMessage(language, catalogue(language));
  loaded.add(language);
  const source = catalogue("en")[key];
  const named = valuesOf(source, catalogue(language)[key]);
  const list = Object.assign([], named);
  // A program gives no count to a string that has no value at all.
  const turns = /[{|]/.test(source) ? TURNS : [0];
  const shown = turns.map((plural) => i18n.t(key, list, { named, plural, locale: language })).join("\n");
  return shown.includes(LACKING) ? refuse("a value is lacking") : shown;
});
