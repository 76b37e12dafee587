"""The syntaxes of placeholders. Each module finds those of a text, and the rule compares what they find."""
