paths: [po, locales, res]
glossary: terms.csv
fail_on: [empty, consistency]
model: none
