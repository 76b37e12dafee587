"""JSON, YAML and PHP arrays: trees of keys, which say nothing of the platform that reads them."""
