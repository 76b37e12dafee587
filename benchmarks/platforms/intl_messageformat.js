import { IntlMessageFormat } from "intl-messageformat";
import { COUNTS, catalogue, printVerdicts, value } from "./verdicts.js";

const [ARGUMENT, NUMBER, DATE, TIME, SELECT, PLURAL, TAG] = [1, 2, 3, 4, 5, 6, 8];

function* elements(message) {
  for (const element of message) {
    yield element;
    yield* elements(element.children ?? []);
    for (const option of Object.values(element.options ?? {})) yield* elements(option.value);
  }
}

// The values of a source's arguments. `turn` picks the count, and the branch of a select.
function valuesOf(source, turn) {
  const values = {};
  for (const { type, value: name, options } of elements(source)) {
    if (type === ARGUMENT) values[name] ??= value(name);
    if ([NUMBER, DATE, TIME, PLURAL].includes(type)) values[name] = COUNTS[turn];
    if (type === SELECT) values[name] = Object.keys(options)[turn % Object.keys(options).length];
    if (type === TAG) values[name] = (parts) => value(`<${name}>`) + parts.join("");
  }
  return values;
}

const formatters = {
  getNumberFormat: () => ({ format: () => value("number") }),
  getDateTimeFormat: () => ({ format: () => value("date") }),
  getPluralRules: (...settings) => new Intl.PluralRules(...settings),
};

printVerdicts((language, key) => {
  const source = new IntlMessageFormat(catalogue("en")[key], "en").getAst();
  const message = new IntlMessageFormat(catalogue(language)[key], language, undefined, { formatters });
  const shown = COUNTS.map((_, turn) => message.format(valuesOf(source, turn))).join("\n");
  return shown.replaceAll("1000000", value("number"));
});
