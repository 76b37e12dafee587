"""The syntax, the plurals and the flaws of JSON, YAML and PHP."""

import json

import pytest

from configs.errors import UserError
from configs.reading import PLAIN, Reading
from corpora import localisation

CONFLICT = "<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> other\n"


@pytest.fixture
def pair(tmp_path):
    """Writes a source and a translation, and reads the translation."""

    def read(source, translation, name="de.json", reading=PLAIN):
        path = tmp_path / name
        for file, content in ((path.with_stem("en"), source), (path, translation)):
            if content is not None:
                file.write_text(
                    content if isinstance(content, str) else json.dumps(content, indent=0), "utf-8"
                )
        return localisation.read(path, reading)

    return read


def texts(catalogue):
    return [(segment.id, segment.source, segment.translation) for segment in catalogue.segments]


def formats(catalogue):
    (only,) = {segment.details.formats for segment in catalogue.segments}
    return only


@pytest.mark.parametrize(
    ("manifest", "content", "syntax"),
    [
        ("package.json", '{"dependencies": {"vue-i18n": "^9"}}', "vue"),
        ("package.json", '{"devDependencies": {"react-intl": "^6"}}', "icu"),
        ("package.json", "{broken", "braces"),
    ],
)
def test_the_manifest_decides_where_the_sources_do_not(manifest, content, syntax, pair, write):
    write(manifest, content)
    assert formats(pair({"a": "Hello {name}", "b": "Quit"}, {"a": "Hallo {name}"})) == {syntax}


def test_a_php_file_is_not_in_the_syntax_of_the_projects_javascript(pair, write):
    write("package.json", '{"dependencies": {"vue-i18n": "^9"}}')
    write("composer.json", '{"require": {"laravel/framework": "^11"}}')
    assert formats(pair("<?php return ['a' => 'Quit'];", "<?php return [];", "de.php")) == {"laravel"}


def test_a_source_that_has_changed_is_read_anew(pair):
    assert [texts(pair({"a": text}, {}))[0][1] for text in ("Yes", "Yep")] == ["Yes", "Yep"]


def test_a_named_syntax_replaces_the_decided_one_and_a_pattern_is_added(pair):
    source, translation = {"a": "{n, plural, other {# files}}"}, {"a": "x"}
    for syntaxes, expected in [
        ((), {"icu"}),
        ((("fr.json", "vue"),), {"icu"}),
        ((("*.json", "rails"), ("de.json", "vue")), {"vue"}),
        ((("*.json", r"pattern:__\w+__"),), {"icu", r"pattern:__\w+__"}),
    ]:
        assert formats(pair(source, translation, reading=Reading(syntaxes=syntaxes))) == expected


def test_flutter_quotes_only_if_its_settings_say_so_and_names_its_source_language(write):
    write("app_de.arb", '{"a": "Hallo {name}"}')
    path = write("app_fr.arb", '{"@@locale": "es", "a": "Salut {name}"}')
    write("l10n.yaml", "template-arb-file: app_de.arb\n")
    catalogue = localisation.read(path, PLAIN)
    assert (formats(catalogue), texts(catalogue)) == ({"flutter"}, [("a", "Hallo {name}", "Salut {name}")])
    assert [flaw.message for flaw in catalogue.flaws] == ["@@locale is es, but the file's name says fr"]
    write("l10n.yaml", "template-arb-file: app_de.arb\nuse-escaping: true\n")
    assert formats(localisation.read(path, PLAIN)) == {"icu"}


@pytest.mark.parametrize(
    "source",
    [
        {"step_one": "First", "step_two": "Second"},
        {"gender_male": "Male", "gender_other": "Other"},
        {"reason": {"other": "Other"}},
        {"relation_one": "One parent", "relation_many": "Many parents"},
        {"n_one": "A file", "n_other": "Files", "m": "{n, plural, other {#}}"},
    ],
)
def test_keys_that_only_look_like_forms_are_plain_strings(source, pair):
    catalogue = pair(source, source, "ru.json")
    assert all(s.source == s.translation and not s.details.plural for s in catalogue.segments)


@pytest.mark.parametrize(
    ("language", "counts"),
    [
        ("ru", {"n_0": (1, 21), "n_1": (2, 3), "n_2": (0, 5)}),
        ("lv", {"n_0": (1, 21), "n_1": (2, 3), "n_2": (0,)}),
        ("sl", {"n_0": (0, 5), "n_1": (1, 101), "n_2": (2, 102), "n_3": (3, 4)}),
        ("fa", {"n_0": (0, 1)}),
        ("tr", {"n": (0, 1), "n_plural": (2, 3)}),
    ],
)
def test_i18next_3_has_its_own_order_of_forms(language, counts, pair):
    catalogue = pair({"n": "{{count}} day", "n_plural": "{{count}} days"}, {}, f"{language}.json")
    assert {s.id: s.details.plural.counts[:2] for s in catalogue.segments} == counts


def test_a_bare_key_stands_in_for_the_forms_of_i18next(pair):
    (segment,) = pair({"n": "A day", "n_plural": "{{count}} days"}, {"n": "{{count}}日"}, "ja.json").segments
    assert (segment.source, segment.details.plural.missing) == ("{{count}} days", ())


@pytest.mark.parametrize(("language", "missing"), [("he", ()), ("sl", ("two", "few"))])
def test_rails_asks_for_a_dual_only_where_it_is_needed(language, missing, pair):
    forms = ":\n  n: {one: A file, other: '%{count} files'}"
    assert (
        pair(f"en{forms}", f"{language}{forms}", f"{language}.yml").segments[0].details.plural.missing
        == missing
    )


def test_an_ordinal_has_the_forms_of_ordinals(pair):
    source = {f"p_ordinal_{form}": "{{count}}" for form in ("one", "two", "few", "other")}
    catalogue = pair(source, {"p_ordinal_other": "{{count}}e"}, "sv.json")
    other, one = (segment.details.plural for segment in catalogue.segments)
    assert (other.missing, one.absent, one.ordinal, one.counts[:3]) == (("one",), True, True, (1, 2, 21))


def test_a_context_of_the_translation_alone_is_judged_but_an_old_key_is_not(pair):
    source = {"joined": "{{name}} joined", "log_in": "Log in"}
    catalogue = pair(source, {"joined_female": "sie", "joined_late": "spät", "log_in": "Los"})
    assert ("joined_female", "{{name}} joined", "sie") in texts(catalogue)
    assert [(flaw.id, flaw.rule) for flaw in catalogue.flaws] == [("joined_late", "obsolete")]


@pytest.mark.parametrize("source", [None, {}, {"Save the file": "", "Quit": ""}])
def test_keys_that_are_texts_are_the_sources(source, pair):
    catalogue = pair(source, {"Save the file": "Speichern", "Quit": "Ende"})
    assert texts(catalogue) == [("Save the file", "Save the file", "Speichern"), ("Quit", "Quit", "Ende")]


def test_a_list_of_strings_with_ids_is_paired_by_id(pair):
    source = [{"id": "a", "translation": "Yes"}, {"id": "b", "translation": "No"}]
    assert texts(pair(source, [{"id": "b", "translation": "Nein"}])) == [
        ("a", "Yes", ""),
        ("b", "No", "Nein"),
    ]


def test_what_a_source_takes_from_an_alias_is_judged_only_where_it_is_spelled_out(pair):
    source = "en:\n  base: &base\n    a: Save\n    b: Quit\n  form:\n    <<: *base\n"
    catalogue = pair(source, "de:\n  form:\n    a: Sichern\n", "de.yml")
    assert texts(catalogue) == [("base.a", "Save", ""), ("base.b", "Quit", ""), ("form.a", "Save", "Sichern")]


def test_aliases_cannot_unfold_without_limit(pair):
    levels = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}*a{n}]\n" for n in range(9))
    with pytest.raises(UserError, match="its aliases make more than"):
        pair(f"a0: &a0 x\n{levels}", "a0: y\n", "de.yml")


@pytest.mark.parametrize(
    ("name", "source", "translation", "line", "message"),
    [
        ("de.json", '{"a": "To"}', '{"a": "An",\n"a": "Zu"}', 2, "is defined twice; the other text is 'An'"),
        ("de.json", '{"a": {"b": "To"}}', '{"a": {"c": "An"},\n"a": {"b": "Zu"}}', 1, "a is defined again"),
        ("de.yml", "a: To", "a: An\na: Zu", 2, "is defined twice"),
        ("de.php", "<?php return ['a' => 'To'];", "<?php return ['a' => 'An',\n\"a\" => 'Zu'];", 2, "twice"),
        ("de.properties", "a=To", "a=An\na=Zu", 2, "is defined twice"),
        ("de.json", '{"a": ["x", "y"]}', '{"a": ["x"]}', 1, "a length of 1, and its source of 2"),
        ("de.yml", "a: [x]", "a:\n- x\n- y", 2, "a length of 2, and its source of 1"),
        ("de.json", '{"a": "To"}', '{"b": "Zu"}', 1, "none of its keys is in its source"),
        ("de.json", "{}", '{"b": "Zu"}', 1, "its source holds no text"),
        ("de.json", '{"a.b": ""}', '{"a.b": "Zu"}', 1, "its source holds no text"),
        (
            "de.json",
            '{"a": "To"}',
            "{\n" + CONFLICT.format('"a": "An"', '"a": "Zu"') + "}",
            2,
            "merge conflict",
        ),
        ("de.properties", "a=To", CONFLICT.format("a=An", "a=Zu"), 1, "merge conflict"),
        ("de.po", None, CONFLICT.format('msgid "a"', 'msgid "b"'), 1, "merge conflict"),
        ("de.yml", "en:\n  a: To", "# c\nen:\n\n  a: Zu", 2, "stand below en:, but the file's name says de"),
        ("de.yml", "en:\n  a: To", "a: Zu", 1, "below one key that names the language, de:"),
        ("no.yml", "en:\n  a: To", "no:\n  a: Til", 1, 'Write "no":'),
        ("es.yml", "en:\n  a: 'No'", "es:\n  a: No", 2, 'Write "No"'),
        ("de.yml", "en:\n  a: Zero\n  b: To", "de:\n  a: Null\n  b: Zu", 2, 'Write "Null"'),
        ("de.yml", "en:\n  'on': To", "de:\n  on: Zu", 2, "this key is never found"),
        (
            "de.php",
            "<?php return ['a' => 'To $b'];",
            "<?php return ['a' => \"Zu $b\"];",
            1,
            "PHP fills in $b",
        ),
    ],
)
def test_a_fault_of_the_file_is_one_flaw_at_its_line(name, source, translation, line, message, pair):
    (flaw,) = pair(source, translation, name).flaws
    assert (flaw.rule, flaw.line) == ("file", line)
    assert message in flaw.message


@pytest.mark.parametrize(
    ("name", "source", "translation"),
    [
        ("es.yml", "a: 'No'\nb: To", "a: No\nb: A"),
        ("no.yml", "en:\n  a: To", "'no':\n  a: Til"),
        ("zh.yml", "en:\n  a: To", "zh-CN:\n  a: 至"),
        ("de_formal.yml", "en:\n  a: To", "de_formal:\n  a: Zu"),
        ("de.yml", "en:\n  a: To\n  b: true", "de:\n  a: Zu\n  b: false\n  date: {formats: {long: x}}"),
        ("de.json", '{"a": "To"}', '{"//": "x", "//": "y", "a": "Zu\\n<<<<<<< b"}'),
    ],
)
def test_what_its_platform_reads_well_has_no_flaw(name, source, translation, pair):
    assert pair(source, translation, name).flaws == []


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("de.json", "", "line 1: not JSON: the file is empty"),
        ("de.json", '{\n// c\n"a": "b"}', "line 2: not JSON: it has a comment"),
        ("de.yml", "de:\n\ta: b", "line 2: not YAML: a tab"),
        ("de.yml", "de:\n  ü: ü\n  a: \x01", "line 3: not YAML: a control character"),
        ("de.php", "<?php return [\n'a' => 'it's',\n];", "line 2: not PHP"),
    ],
)
def test_a_file_that_does_not_load_is_refused_with_the_line_and_the_cause(name, content, cause, pair):
    with pytest.raises(UserError, match=cause):
        pair(None, content, name)


def test_a_conflict_in_the_source_stops_the_reading(pair):
    with pytest.raises(UserError, match=r"en\.properties, line 1: holds the markers of a merge conflict"):
        pair(CONFLICT.format("a=To", "a=At"), "a=Zu", "de.properties")


@pytest.mark.parametrize(
    ("listed", "message"),
    [({}, "is not among the message's placeholders"), ({"USER": {"content": "$2"}}, "has the content '$2'")],
)
def test_an_extension_defines_its_placeholders_in_each_language(listed, message, tmp_path):
    for language, own in (("en", {"user": {"content": "$1"}}), ("de", listed)):
        (path := tmp_path / "_locales" / language / "messages.json").parent.mkdir(parents=True)
        path.write_text(json.dumps({"by": {"message": "$user$", "placeholders": own}}))
    (flaw,) = localisation.read(path, PLAIN).flaws
    assert message in flaw.message


def faults(catalogue):
    return [flaw.message for flaw in catalogue.flaws if flaw.rule == "file"]


@pytest.mark.parametrize("value", [{"x": "Ende", "y": "Schluss"}, ["Ende"]])
def test_a_group_in_place_of_a_text_is_a_fault_where_the_library_returns_it(value, pair):
    source, translation = {"a": "Hi", "b": "Quit"}, {"a": "Hallo", "b": value}
    (found,) = faults(pair(source, translation, reading=Reading(syntaxes=(("*", "i18next"),))))
    assert found.startswith("b holds a group or a list")
    assert faults(pair(source, translation, reading=Reading(syntaxes=(("*", "icu"),)))) == []


def test_rails_takes_a_plural_in_place_of_a_text_but_no_other_group(pair):
    source = "en:\n  a: Hi %{name}\n  b: Files\n"
    start = "de:\n  a: Hallo %{name}\n  b:\n"
    assert faults(pair(source, start + "    one: Datei\n    other: Dateien\n", "de.yml")) == []
    assert len(faults(pair(source, start + "    title: Dateien\n", "de.yml"))) == 1


@pytest.mark.parametrize(
    ("line", "count"), [("a: Artikel #1", 1), ("a: 'Artikel 1' # geprüft", 0), ("b: Ende # geprüft", 0)]
)
def test_a_text_that_a_comment_cuts_short_is_a_fault(line, count, pair):
    assert len(faults(pair("a: 'Item #1'\nb: Quit\n", line, "de.yml"))) == count
