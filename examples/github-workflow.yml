# Checks a repository's translations on each pull request. Copy it to .github/workflows/.
# It expects postedit as a submodule in tools/postedit, and the paths to check in postedit.yaml.
name: translations
on: pull_request
permissions:
  contents: read
  security-events: write
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install ./tools/postedit
      # The model and the scores, so that a run judges only the strings that changed.
      - uses: actions/cache@v4
        with:
          path: ~/.cache/postedit
          key: postedit-${{ github.sha }}
          restore-keys: postedit-
      - run: postedit check --output findings.sarif
      - uses: github/codeql-action/upload-sarif@v3
        if: ${{ !cancelled() }}
        with:
          sarif_file: findings.sarif
