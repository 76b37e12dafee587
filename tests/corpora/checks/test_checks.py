import pytest

from corpora.checks import failed_checks
from corpora.segments import Segment


@pytest.mark.parametrize(
    "text",
    [
        "Save the file.",
        "Save file",
        "Your {count} items were copied",
        "DO NOT OPEN THE BACK DOOR",
        "无法保存您的更改",
        "لا يمكن حفظ الملف",
    ],
)
def test_a_copied_sentence_is_untranslated(text):
    assert failed_checks(Segment("1", text, f" {text}")) == ["untranslated"]


@pytest.mark.parametrize(
    "text",
    [
        *(
            "",
            "42",
            "3.5 kg",
            "OK",
            "GitHub",
            "New York",
            "Bank of England",
            "iPhone 15 Pro",
            "北京",
            "config.yaml",
        ),
        "https://example.org/a%20b?c=1",
        "help@example.org",
        "%(name)s: {value}",
        "N j, Y",
        "<b>{0}</b>",
    ],
)
def test_a_name_a_number_or_a_url_may_stay(text):
    assert failed_checks(Segment("1", text, text)) == []


@pytest.mark.parametrize(
    ("source", "translation", "lost"),
    [
        ("Hi {name}", "Hallo", ["placeholder {name}"]),
        ("%s of %s", "%s von", ["placeholder %s"]),
        ("%s of %d", "%2$d: %1$s", []),
        ("%1$s and %2$s", "%1$s und %1$s", ["placeholder %2$s"]),
        ("{a}, {a}", "nur {a}", []),
        ("<b>Go</b><x1/>", "<b>Los", ["placeholder </b>", "placeholder <x1/>"]),
        ('<a title="Help">Go</a>', '<a title="Hilfe">Los</a>', []),
        ("<none> &amp; 50%-discount", "<keine> und 50 % Rabatt", []),
        ("{}nd", "{}<sup>e</sup>", []),
        ("%20 indirim", "20% off", []),
        ("Open %1", "Öffnen", ["placeholder %1"]),
        ("in 30 days", "in 80 Tagen", ["number 30"]),
        ("1.5 m", "15 m", ["number 1.5"]),
        ("1,000 cats", "100 Katzen", ["number 1,000"]),
        ("1,000,000 cats", "1.000 Katzen", ["number 1,000,000"]),
        ("0 cats", "keine Katzen", []),
        ("1,234.50 or 10 000", "1\u202f234,50 oder 10.000", []),
        ("100,000 or 5.00", "1,00,000 या 5", []),
        ("on 12/09/2024", "am 9.12.2024", []),
        ("Page 25", "صفحة ٢٥", []),
    ],
)
def test_lost_placeholders_and_numbers(source, translation, lost):
    assert failed_checks(Segment("1", source, translation)) == [f"{what} is missing" for what in lost]
