"""The syntaxes of placeholders: one grammar a file, listed in `table.py` and read through `reader.py`."""
