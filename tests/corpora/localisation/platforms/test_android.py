import random
import re

import pytest

from benchmarks.platforms import aapt2
from configs.errors import UserError

FILES = (
    '<plurals name="n"><item quantity="one">%d file</item><item quantity="other">%d files</item></plurals>'
)
ITEMS = "<item>Small</item><item>@android:string/ok</item><item>Large</item>"
SIZES = f'<string-array name="a">{ITEMS}</string-array>'
FORMS = {"n[one]": "%d файл", "n[few]": "%d файла", "n[many]": "%d файлов", "n[other]": "%d файла"}


def string(text, name="s", attributes=""):
    return f'<string name="{name}"{attributes}>{text}</string>'


@pytest.fixture
def values(put):
    def put_resources(folder, body, name="strings.xml"):
        root = '<resources xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2">'
        return put(f"res/{folder}/{name}", f"{root}\n    {body}\n</resources>\n")

    return put_resources


@pytest.fixture
def errors(needs, tmp_path):
    needs("aapt2", aapt2.FRAMEWORK)
    return lambda: aapt2.build(sorted(tmp_path.glob("res/*/*.xml")), tmp_path)


@pytest.fixture
def built(errors, tmp_path):
    def resources():
        assert errors() == ""
        return aapt2.resources(tmp_path)

    return resources


@pytest.mark.parametrize(
    ("body", "finding"),
    [
        (string("l'album"), "bare apostrophe"),
        (string("<![CDATA[l'album]]>"), "bare apostrophe"),
        (string("l&apos;album"), "bare apostrophe"),
        (string("caf\\u00e au lait"), "\\u00e  is no escape"),
        (string("?Album"), "the name of another resource"),
        (string("@string/autre"), "no file here defines"),
        (string("<xliff:g>a<xliff:g>b</xliff:g></xliff:g>"), "stands within another"),
        (string("Ouvrir") * 2, "defined twice"),
        (string("Ouvrir") + "et", "stands outside any string, which aapt2 refuses"),
        (string("Ouvrir") + "<strng/>", "no kind of resource"),
        (string("Ouvrir") + string("Fermer", "deux mots"), "no name for a resource"),
        (string("Ouvrir", attributes=' formatted="faux"'), "neither true nor false"),
        (
            FILES.replace("file", "fichier").replace("</pl", '<item quantity="un">%d</item></pl'),
            "no quantity",
        ),
    ],
)
def test_what_stops_aapt2_is_one_finding(body, finding, values, errors):
    values("values", string("Album") + FILES)
    (found,) = values("values-fr", body).findings()
    assert finding in found
    assert errors()


@pytest.mark.parametrize(
    "text",
    ["l\\'album", '"l\'album"', "\\?Album", "@album", "@android:string/ok", "<xliff:g>Disque</xliff:g>"],
)
def test_what_aapt2_takes_is_none(text, values, errors):
    values("values", string("Album"))
    assert values("values-fr", string(text)).findings() == []
    assert errors() == ""


def test_arguments_need_numbers_unless_the_translation_itself_says_otherwise(values, errors):
    free = ' formatted="false"'
    values("values", string("%s of %s", attributes=free))
    assert values("values-de", string("%s von %s", attributes=free)).findings() == []
    assert len(values("values-de", string("%s von %s")).findings()) == 1
    assert errors()


@pytest.mark.parametrize(
    ("source", "translation", "finding"),
    [
        ("&lt;b>Yes&lt;/b>", "<b>Ja</b>", "is dropped"),
        ("<b>Yes</b>", "<![CDATA[<b>Ja</b>]]>", "is shown as it"),
    ],
)
def test_tags_are_escaped_as_in_the_source_and_a_correction_mends_that(source, translation, finding, values):
    values("values", string(source))
    file = values("values-de", string(translation))
    (found,) = file.findings()
    assert finding in found
    assert file.correct({"s": "<b>Jawohl</b>"}) == {}
    assert file.findings() == []


@pytest.mark.parametrize("present", ["", string("<b>Ja</b>")])
def test_tags_that_do_not_nest_are_refused_even_if_marked_right(present, values):
    values("values", string("<b>Yes</b>"))
    refused = values("values-de", present).correct({"s": "<b>Jawohl"}, overrules=True)
    assert refused == {"s": "its tags are not well-formed XML"}


def test_quotation_marks_that_android_drops_are_a_note(values):
    values("values", string('Open \\"it\\" now'))
    assert "are dropped" in values("values-de", string('Jetzt "es" öffnen')).findings(notes=True)[0]


def test_a_string_is_known_by_its_name_whichever_file_holds_it(values):
    values("values", string("Open") + string("Close", "moved") + string("Quit", "new"))
    values("values", string("Cannot open %1$s", "error") + string("Other", "unasked"), "errors.xml")
    more = values("values-de", string("Schließen", "moved"), "more.xml")
    file = values("values-de", string("Öffnen") + string("%1$d fehlt", "error"))
    assert list(file.segments) == ["s", "new", "error"]
    assert file.findings() == ["error placeholder: %1$s is of another type: %1$d"]
    assert more.texts == {"moved": ("Close", "Schließen")}
    assert "also defined in more.xml" in values("values-de", string("Zu", "moved")).findings()[0]


def test_a_string_and_a_plural_may_share_a_name(values):
    values("values", string("Files", "n") + FILES)
    file = values("values-de", string("Dateien", "n") + FILES.replace("file", "Datei"))
    assert [source for source, _ in file.texts.values()] == ["Files", "%d file", "%d files"]
    assert file.findings() == []


def test_a_string_that_is_not_to_be_translated_is_not_asked_for(values):
    values("values", string("Open") + string("key", "fixed", ' translatable="false"'))
    assert list(values("values-de", string("Öffnen")).segments) == ["s"]
    notes = values("values-de", string("Öffnen") + string("Schlüssel", "fixed")).findings(notes=True)
    assert notes == ["fixed obsolete: the source marks this key as not to be translated"]


def test_an_emptied_file_is_read_and_filled(values, put, built):
    values("values", string("Open"))
    file = put("res/values-de/strings.xml", "<resources/>")
    assert file.correct({"s": "Öffnen"}) == {}
    assert '(de) "Öffnen"' in built()["string/s"]
    with pytest.raises(UserError, match="not well-formed"):
        put("res/values-de/strings.xml", "").findings()


@pytest.mark.parametrize("present", [string("@android:string/ok"), '<item type="string" name="s">Auf</item>'])
def test_a_correction_never_adds_a_second_definition(present, values, built):
    values("values", string("Open"))
    assert values("values-de", present).correct({"s": "Öffnen"}) == {}
    assert '(de) "Öffnen"' in built()["string/s"]


@pytest.mark.parametrize(
    "present", ["", '<plurals name="n"/>', '<plurals name="n"><item quantity="one">%d файл</item></plurals>']
)
def test_the_forms_that_a_file_lacks_are_written(present, values, built):
    values("values", FILES)
    file = values("values-ru", present)
    assert file.correct(FORMS) == {}
    shown = dict(re.findall(r'(\w+)="(.*)"', built()["plurals/n"].partition("(ru)")[2]))
    assert {f"n[{form}]": text for form, text in shown.items()} == FORMS
    assert file.findings() == []


def test_a_new_plural_without_its_fallback_is_refused(values):
    values("values", FILES)
    assert "`other`" in values("values-ru", "").correct({"n[one]": "%d файл"})["n[one]"]


def test_an_array_is_written_whole_or_not_at_all(values, built):
    values("values", SIZES)
    file = values("values-de", "")
    assert "shorter than its source" in file.correct({"a[2]": "Groß"})["a[2]"]
    assert file.correct({"a[0]": "Klein", "a[2]": "Groß"}) == {}
    assert '["Klein", @0x0104000a, "Groß"]' in built()["array/a"]


def test_a_short_array_is_a_finding_until_it_is_filled(values):
    values("values", SIZES)
    file = values("values-de", '<string-array name="a">\n<item>Klein</item>\n</string-array>')
    assert "a length of 1" in file.findings()[0]
    assert file.correct({"a[2]": "Groß"}) == {}
    assert file.findings() == []


@pytest.mark.parametrize("present", [None, "alt", "<![CDATA[alt]]>"])
def test_any_written_text_compiles_and_shows_as_typed(present, values, built):
    rng = random.Random(0)
    signs = ["]]>", "\\u", *"я  😀\"'\\\t&@?\u3000"]
    texts = {f"s{i}": "x".join("".join(rng.choices(signs, k=4)) for _ in "ab") for i in range(200)}
    values("values", "".join(string("old", name) for name in texts))
    file = values("values-de", "".join(string(present, name) for name in texts if present))
    assert file.correct(texts) == {}
    shown = built()
    assert {name: shown[f"string/{name}"].partition('(de) "')[2][:-2] for name in texts} == texts


def test_compose_multiplatform_has_no_escape_for_an_apostrophe(put):
    put("composeResources/values/strings.xml", f"<resources>{string('Album')}</resources>")
    file = put("composeResources/values-fr/strings.xml", "<resources></resources>")
    assert file.correct({"s": "L'album"}) == {}
    assert string("L'album") in file.text
    assert file.findings() == []


@pytest.mark.parametrize("folder", ["values-kmr", "values-b+sr+Latn", "values-de-land", "values-mcc262-de"])
def test_any_language_folder_is_checked(folder, values):
    values("values", string("Hello %s"))
    assert values(folder, string("Hallo")).findings() == ["s placeholder: %s is missing"]


@pytest.mark.parametrize(
    ("refused", "right"),
    [("pt-BR", "pt-rBR"), ("zh_CN", "zh-rCN"), ("sr-Latn", "b+sr+Latn"), ("es-419-land", "b+es+419-land")],
)
def test_a_folder_that_aapt2_refuses_is_given_its_right_name(refused, right, values, errors, tmp_path):
    values("values", string("Album"))
    (found,) = values(f"values-{refused}", string("Disco")).findings()
    assert found.endswith(f"rename values-{refused} to values-{right}")
    assert errors()
    (tmp_path / f"res/values-{refused}").rename(tmp_path / f"res/values-{right}")
    assert values(f"values-{right}", string("Disco")).findings() == []
    assert errors() == ""


@pytest.mark.parametrize(
    ("text", "count"), [("Un\\ nDeux", 1), ("Un/nDeux", 1), ("Un deux", 0), ("Oui/non", 0), ("o/n\\nDeux", 0)]
)
def test_a_damaged_line_break_is_found(text, count, values):
    values("values", string("One\\nTwo"))
    assert len(values("values-fr", string(text)).findings()) == count
