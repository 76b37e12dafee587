- id: postedit
  name: postedit check
  description: Checks placeholders, numbers and the other plain rules in translations.
  entry: postedit check --model=none
  # A change to a source file can break its translations, so the project's `paths` are checked, and not the
  # changed files.
  pass_filenames: false
  language: python
  files: '\.(po|xlf|\w*xliff|tmx|ts|json|arb|xml|strings|stringsdict|xcstrings|res[xw]|php|properties|ftl|ya?ml)$'
