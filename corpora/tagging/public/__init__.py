"""Public corpora, each pinned by hash. docs/multilingual.md gives their credits and licences."""
