"""One script for each table in the docs. Run them from the checkout, as `python -m benchmarks.NAME`."""
