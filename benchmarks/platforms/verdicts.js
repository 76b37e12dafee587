import { readFileSync } from "node:fs";

const catalogues = {};

export function catalogue(language) {
  catalogues[language] ??= JSON.parse(readFileSync(`${process.argv[2]}/locales/${language}.json`, "utf8"));
  return catalogues[language];
}

export const value = (name) => `⟦${name}⟧`;

// Enough counts to reach every plural form of most languages.
export const COUNTS = [0, 1, 2, 3, 5, 11, 21, 100, 1.5, 1000000];

// Prints a verdict for each line of a language and a key. `show` gives the values that the source has.
export function printVerdicts(show) {
  for (const line of readFileSync(0, "utf8").trim().split("\n")) {
    const [language, key] = line.split(" ");
    try {
      console.log(JSON.stringify(["", show(language, key), show("en", key)]));
    } catch (error) {
      console.log(JSON.stringify([String(error.message)]));
    }
  }
}
