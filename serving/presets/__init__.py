"""The shipped models, a folder each, and the cache of those that ship as adapters."""
