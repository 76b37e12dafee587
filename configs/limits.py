"""Sizes past which input is refused. The readers and the exported graphs enforce the same numbers."""

# Code points in one source, translation, post-edit or version.
MAX_CHARACTERS = 20_000
# Versions of one sentence; the preference matrix grows with the square of this.
MAX_VERSIONS = 1_000
# Cells of the largest padded output of one request: rows × words, or rows × versions × versions.
MAX_PADDED_CELLS = 4_000_000
# Rows that a client sends to a server at once, and that a server merges requests up to.
MAX_BATCH_ROWS = 128
# An XLIFF, PO or Weblate file; one line of a table or one unit of an XML file; and how deep elements, objects
# or choices nest.
MAX_DOCUMENT_BYTES = 2**30
MAX_UNIT_BYTES = 2**24
MAX_NESTING = 100
# One request to the web app.
MAX_REQUEST_BYTES = 2**20
# Steps of a trail that the ranker reads; a longer trail keeps its last ones.
TRAIL_STEPS = 6
# From this `error_probability` on, a segment is likely wrong, and has a major span.
LIKELY_WRONG = 0.5
# The layout of RUN folders, configs and model cards that this release writes. It reads all earlier ones.
FORMAT_VERSION = 2
