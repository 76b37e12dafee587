import random

import pytest

from benchmarks.platforms import msgfmt
from configs.errors import UserError

RUSSIAN = "nplurals=3; plural=n%100/10==1 ? 2 : n%10==1 ? 0 : n%10>=2 && n%10<=4 ? 1 : 2;"
FILES = '#, c-format\nmsgid "%d file"\nmsgid_plural "%d files"\n'
FORMS = {"%d file[0]": "%d файл", "%d file[1]": "%d файла", "%d file[2]": "%d файлов"}


def po(body, language="ru", formula=RUSSIAN):
    plural = f"Plural-Forms: {formula}\\n" if formula else ""
    header = f"Content-Type: text/plain; charset=UTF-8\\nLanguage: {language}\\n{plural}"
    return f'msgid ""\nmsgstr "{header}"\n\n{body}\n'


def forms(*texts):
    return "".join(f'msgstr[{form}] "{text}"\n' for form, text in enumerate(texts))


def pairs(texts):
    return "\n".join(f'msgid "{source}"\nmsgstr "{text}"\n' for source, text in texts.items())


@pytest.fixture
def compiled(needs, tmp_path):
    needs("msgfmt")

    def catalogue(file):
        assert msgfmt.build(file.path, tmp_path) == ""
        return msgfmt.catalogue(tmp_path)

    return catalogue


@pytest.mark.parametrize(
    ("text", "finding"),
    [
        (po('msgid "a"\nmsgstr "C:\\Dateien"'), "\\D is no escape"),
        (po('#, fuzzy\nmsgid "a"\nmsgstr "l\\\'a"'), "\\' is no escape"),
        (po('msgid "a"\nmsgstr "b"\xa0'), "U+00A0 stands outside"),
        (po('msgid "a"\n# why\nmsgstr "b"'), "a comment stands within"),
        (po('msgid "a"\nmsgstr "b\\4"'), "holds U+0004"),
        (po('msgid "a"\nmsgstr "b"\n\nmsgid "a"\nmsgstr ""'), "is defined twice"),
        (po('msgid "a"\nmsgstr "b"\n\n#~ msgid "a"\n#~ msgstr "c"'), "also defined at line 4"),
        (po('#~ msgid "a"\n#~ msgstr "c'), "obsolete entry is not PO syntax"),
        (po('#| msgid "c"\n#, fuzzy\nmsgid "a"\nmsgstr "b"'), "the earlier source"),
        (po('msgid "a"\nmsgstr "\\n"'), "is only white space"),
        (po('msgid "a"\nmsgstr "b"').replace('msgid ""', 'msgid "x\\n"'), "is the header"),
        (po(FILES + forms("%d a", "%d b", "%d c", "%d d")), "nplurals is 3"),
        (po(FILES + forms("%d a", "%d b")), "form 2 is missing"),
        (po(FILES + forms("%d a", "%d b"), formula=""), "no Plural-Forms"),
        (po('msgid "a"\nmsgstr "b"', formula="nplurals=INTEGER; plural=EXPRESSION;"), "no number of forms"),
        (po('msgid "a"\nmsgstr "b"', formula="nplurals=2; plural=n%3;"), "gives form 2"),
        (po('msgid "a"\nmsgstr "b"', formula="nplurals=2; plural=n!!1;"), "is no formula"),
    ],
)
def test_what_msgfmt_refuses_is_one_finding(text, finding, put, needs, tmp_path):
    file = put("ru.po", text)
    (found,) = file.findings()
    assert finding in found
    needs("msgfmt")
    assert msgfmt.build(file.path, tmp_path)


def test_too_many_forms_are_one_fault_of_the_header(put):
    entry = FILES + forms("%d a", "%d b", "%d c", "%d d")
    assert len(put("ru.po", po(entry + "\n" + entry.replace("file", "song"))).findings()) == 1


def test_a_no_break_space_in_a_keyword_is_no_syntax(put):
    with pytest.raises(UserError, match="line 7"):
        put("ru.po", po(FILES + 'msgstr[0\xa0] ""')).findings()


def test_a_byte_order_mark_is_a_note(put):
    file = put("ru.po", "\ufeff" + po(pairs({"Open": "Открыть"})))
    assert file.findings() == []
    assert "byte-order mark" in file.findings(notes=True)[0]


def test_a_form_knows_its_counts(put):
    few = put("ru.po", po(FILES + forms("", ""))).segments["%d file[1]"]
    assert few.details.plural.counts[:4] == (2, 3, 4, 22)


@pytest.mark.parametrize("present", [["", ""], ["%d файл"], ["%d файл", "", "%d файлов"]])
def test_the_forms_that_an_entry_lacks_are_written(present, put, compiled):
    file = put("ru.po", po(FILES + forms(*present)))
    assert file.correct(FORMS) == {}
    assert [compiled(file).ngettext("%d file", "", count) for count in (21, 3, 5)] == list(FORMS.values())


def test_a_half_filled_plural_is_refused_and_the_rest_written(put, compiled):
    file = put("ru.po", po(FILES + forms("", "", "") + "\n" + pairs({"Open": ""})))
    refused = file.correct({"%d file[0]": "%d файл", "Open": "Открыть"})
    assert refused == {"%d file[0]": "gettext would show nothing for form 1, 2; fill every form"}
    assert compiled(file).gettext("Open") == "Открыть"


def test_a_plural_is_refused_where_the_header_has_no_formula(put):
    file = put("de.po", po(FILES + forms("", ""), "de", formula=""))
    refused = file.correct({"%d file[0]": "%d Datei", "%d file[1]": "%d Dateien"})
    assert "no Plural-Forms" in refused["%d file[0]"]


def test_a_language_with_one_form_loses_the_templates_second(put, compiled):
    file = put("ja.po", po(FILES + forms("", ""), "ja", "nplurals=1; plural=0;"))
    assert file.correct({"%d file[0]": "%d 個"}) == {}
    assert compiled(file).ngettext("%d file", "", 2) == "%d 個"


@pytest.mark.parametrize("flags", ["#, fuzzy, c-format", "#, c-format, fuzzy", "#, fuzzy\n#, c-format"])
def test_a_plural_is_fuzzy_until_every_form_is_accepted(flags, put, compiled):
    entry = FILES.replace("#, c-format", flags + '\n#| msgid "%d old"') + forms(*FORMS.values())
    file = put("ru.po", po(entry))
    assert file.correct({"%d file[0]": "%d файлик"}) == {}
    assert "fuzzy" in file.text
    assert file.correct(FORMS) == {}
    assert file.text == po(FILES + forms(*FORMS.values()))
    assert compiled(file).ngettext("%d file", "", 5) == "%d файлов"


def test_any_written_text_compiles_and_shows_as_typed(put, compiled):
    rng = random.Random(0)
    texts = {f"s{i}": "x" + "".join(rng.choices("a я😀\"'\\\n\t#", k=8)) + "y" for i in range(200)}
    file = put("ru.po", po(pairs(dict.fromkeys(texts, ""))))
    assert file.correct({key: f"\n{text}\n" for key, text in texts.items()}) == {}
    assert list(map(compiled(file).gettext, texts)) == list(texts.values())


@pytest.mark.parametrize("name", ["{}.po", "{}/messages.po", "{}/LC_MESSAGES/app.po"])
def test_a_key_is_judged_by_the_english_catalogue(name, put):
    put(name.format("en"), po(pairs({"cart.total": "Total: {sum}", "Help": "Help"}), "en", ""))
    file = put(name.format("de"), po(pairs({"cart.total": "Summe:", "Help": "Hilfe"}), "de", ""))
    assert file.texts == {"cart.total": ("Total: {sum}", "Summe:"), "Help": ("Help", "Hilfe")}
    assert file.findings() == ["cart.total placeholder: {sum} is missing"]
    assert file.correct({"cart.total": "Summe: {sum}"}) == {}
    assert file.findings() == []


def test_keys_with_no_catalogue_of_their_texts_are_refused(put):
    file = put("de.po", po(pairs({f"cart.line_{i}": "Zeile" for i in range(5)}), "de", ""))
    with pytest.raises(UserError, match="--source_file"):
        file.findings()


def test_an_english_catalogue_that_rewords_texts_is_no_source(put):
    put("en.po", po(pairs({"Open the fiel": "Open the file"}), "en", ""))
    file = put("de.po", po(pairs({"Open the fiel": "Öffnen"}), "de", ""))
    assert file.segments["Open the fiel"].source == "Open the fiel"


def test_a_translation_into_english_has_every_rule(put):
    copied = "Die Datei konnte nicht geöffnet werden, weil sie nicht mehr vorhanden ist."
    file = put(
        "en.po", po(pairs({copied: copied, "Alle Änderungen speichern": "Save all changes"}), "en", "")
    )
    assert file.segments[copied].details.source_language == "de"
    assert [found for found in file.findings() if "untranslated" in found]
    english = "The file could not be opened, because it is no longer there."
    assert put("en_GB.po", po(pairs({english: english}), "en_GB", "")).findings() == []


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_entry_reads_alike_however_it_is_spaced(line_end, put):
    entry = '# Mine\n#. Note\n#, fuzzy\nmsgctxt "c"\nmsgid ""\n"a\\n"\n"\\"b"\nmsgstr "x\\\\"\n"y"\n\n'
    usual = po(entry + pairs({"Open": "Открыть"})).replace("\n", line_end)
    first, second = (put("ru.po", text).segments for text in (usual, usual.replace('msgid "', 'msgid  "')))
    assert first == second
    assert [own.details for own in first.values()] == [own.details for own in second.values()]
    assert (first['c|a\n"b'].translation, first["Open"].details.line) == ("x\\y", 15)


@pytest.mark.parametrize(
    ("name", "language"), [("po/es.po", "es"), ("po/pt.po", "pt-BR"), ("a/it.po", "pt-BR")]
)
def test_a_copied_header_does_not_name_the_language(name, language, put):
    file = put(name, 'msgid ""\nmsgstr "Language: pt_BR\\n"\n\nmsgid "Open"\nmsgstr "Abrir"\n')
    assert file.segments["Open"].details.language == language
