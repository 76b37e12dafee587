import random
import shutil

import pytest

from benchmarks.platforms import harness, message_format, ruby_i18n, showing, string_format
from benchmarks.platforms.tool import Case, Verdict

WORDS = ("Datei", "Ordner", "Bild", "Lied", "Brief", "Konto", "Liste", "Seite", "Karte", "Notiz")


@pytest.mark.parametrize(
    ("translation", "shown", "is_right"),
    [
        ("l''ami {0}", "l'ami ⟦0⟧", True),
        ("l'ami {0}", "lami {0}", False),
        ("{0} l'ami", "⟦0⟧ lami", False),
        ("ami", "ami", False),
    ],
)
def test_a_text_must_show_its_values_and_its_apostrophes(translation, shown, is_right):
    case = Case("s0", "friend {0}", translation, "fr")
    assert showing.is_as_typed(message_format.TOOL.code, case, Verdict("", shown, "friend ⟦0⟧")) == is_right


@pytest.mark.full
@pytest.mark.parametrize(
    ("tool", "program", "codes"),
    [
        (string_format.TOOL, "java", ("%1$s", "%2$d")),
        (message_format.TOOL, "java", ("''{0}''", "{1,number,integer}")),
        (ruby_i18n.TOOL, "ruby", ("%{name}", "%{size}")),
    ],
    ids=["String.format", "MessageFormat", "Ruby"],
)
def test_what_a_platform_refuses_is_reported_and_never_written(tool, program, codes):
    if not shutil.which(program):
        pytest.skip(f"needs {program}")
    name, size = codes
    cases = [
        Case(f"s{number}", f"Item {name} has {size} parts", f"{word} {name} hat {size} Teile", "de")
        for number, word in enumerate(WORDS)
    ]
    result = harness.compare_on(tool, cases, 300, random.Random(0))
    assert any(one.verdict.refusal for one in result.checked)
    assert result.written
    assert result.agrees, [one for one in result.disagreements() if one["state"] == "refused"]
