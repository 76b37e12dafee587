- id: postedit
  name: postedit check
  description: Checks placeholders, numbers and the other plain rules in translations.
  entry: postedit check --model=none
  # A change to a source file can break its translations, so the folders are checked and not the changed files.
  args: ["."]
  pass_filenames: false
  language: python
  files: '\.(po|xlf|\w*xliff|tmx|ts|json|arb|xml|strings|xcstrings|properties|ftl|ya?ml)$'
