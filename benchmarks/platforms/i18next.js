import i18next from "i18next";
import { catalogue, printVerdicts, value } from "./verdicts.js";

function refuse(reason) {
  throw new Error(reason);
}

await i18next.init({
  showSupportNotice: false,
  fallbackLng: false,
  interpolation: { escapeValue: false },
  missingInterpolationHandler: (_text, found) => refuse(`no value for ${found[0]}`),
  parseMissingKeyHandler: (key) => refuse(`no key ${key}`),
});

printVerdicts((language, key) => {
  if (!i18next.hasResourceBundle(language, "translation")) {
    i18next.addResourceBundle(language, "translation", catalogue(language));
  }
  const names = [...catalogue("en")[key].matchAll(/\{\{-?\s*([\w.]+)/g)].map((found) => found[1]);
  return i18next.t(key, { lng: language, replace: Object.fromEntries(names.map((name) => [name, value(name)])) });
});
