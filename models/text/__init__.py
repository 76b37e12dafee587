"""Words, hashes and hash tables, which all models use."""
