"""What a translation must keep as it is. The patterns are read both by RE2 and, as ASCII, by Python."""

import re

URL = r"(?:https?://|www\.)[!#-;=?-~]*[A-Za-z0-9/#=_]"
EMAIL = r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+"
MARKUP = r"</?[A-Za-z][\w:.-]*(?:\s+[\w:.-]+=(?:\"[^\"<>]*\"|'[^'<>]*'|[\w.-]+))*\s*/?>"
BRACES = r"\{\{ ?[\w.]+ ?\}\}|[$%]?\{[\w.]*(?:[:!][\w.,<>^+#%-]*)?\}"
PERCENT = r"%(?:\d+\$|\(\w+\))?[-+#0]{0,4}\d*(?:\.\d+)?(?:ll?|z)?[sdifuxXeEgGcr@]|%[1-9]\b"
ENTITY = r"&#?\w+;"


CODE = re.compile("|".join([URL, MARKUP, BRACES, PERCENT]), re.ASCII)
