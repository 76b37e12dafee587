import collections

from benchmarks import check_accuracy

HEADER = r"""msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\nLanguage: de\nPlural-Forms: nplurals=2; plural=n != 1;\n"
"""
ENTRIES = [
    ("python", "Hello %(name)s, you have %(n)d", "Hallo %(name)s auch du hast %(n)d tolle"),
    ("python", "%s of %d", "%s aus %d"),
    ("c", "%s: %d errors", "%s: %d Fehler"),
    ("javascript", "%s at %d", "%s um %d"),
    ("python-brace", "{0} and {1} by {name}", "{0} und {1} von {name}"),
]


def test_the_placeholder_rule_reports_all_that_msgfmt_rejects(write, tmp_path):
    entries = (
        f'\n#, {flag}-format\nmsgctxt "{number}"\nmsgid "{source}"\nmsgstr "{translation}"\n'
        for number, (flag, source, translation) in enumerate(ENTRIES * 120)
    )
    [path] = check_accuracy.mutants([write("de.po", HEADER + "".join(entries))], tmp_path)
    verdicts = list(check_accuracy.verdicts(path))
    assert [entry.msgstr for entry, rejected, reported in verdicts if rejected and not reported] == []
    counts = collections.Counter(found[1:] for found in verdicts)
    assert counts[True, True] > 300
    assert counts[False, False] > 30
