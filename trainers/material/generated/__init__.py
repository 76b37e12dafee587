"""Makes minimal pairs from correct translations: the same text, right and with one error of meaning."""
