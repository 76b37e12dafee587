"""What is written into JSON, YAML and PHP must load with the platform's own parser, as the intended tree."""

import json
import random
import shutil
import subprocess

import pytest
import yaml

from configs.reading import PLAIN
from corpora import localisation
from corpora.corrections.records import Correction
from corpora.corrections.writing import plan
from corpora.localisation.apps.monolingual import Monolingual
from corpora.localisation.apps.trees import json_files
from corpora.localisation.unwritable import Unwritable

KEYS = ["a", "save", "two words", "no", "404", "it's", "ü", "title"]
PIECES = [
    "No",
    "null",
    " ",
    "ü😀",
    '"',
    "'",
    "\\",
    "\n",
    "\t",
    ": ",
    " #",
    "$x",
    "{$y}",
    "- ",
    "*",
    "\x85",
    "?>",
]
RUBY = "puts JSON.generate(ARGV.map { |file| YAML.unsafe_load_file(file)['de'] })"
PHP = "echo json_encode(array_map(fn($file) => include $file, array_slice($argv, 1)));"
LOADERS = {"yml": ["ruby", "-Ku", "-ryaml", "-rjson", "-e", RUBY], "php": ["php", "-r", PHP, "--"]}


def loaded(paths):
    if (ending := paths[0].suffix[1:]) == "json":
        return [json.loads(path.read_bytes()) for path in paths]
    if not shutil.which(LOADERS[ending][0]):
        pytest.skip(f"needs {LOADERS[ending][0]}")
    return json.loads(subprocess.run([*LOADERS[ending], *paths], capture_output=True, check=True).stdout)


def tree(rng, depth=0):
    kind = rng.choice(["text", "text", "group", "list"]) if 0 < depth < 4 else "text" if depth else "group"
    if kind == "group":
        return {key: tree(rng, depth + 1) for key in rng.sample(KEYS, rng.randint(1, 4))}
    if kind == "list":
        return [*[None] * rng.randint(0, 1), *(tree(rng, depth + 2) for _ in range(rng.randint(1, 3)))]
    return rng.choice(["Open the file", "Line\nbreak\n", "Yes"])


def partial(rng, value, is_top=False):
    """Returns a translation in which keys are missing or null, groups are empty and lists are short."""
    if not is_top and rng.random() < 0.2:
        return None
    if isinstance(value, dict):
        return {key: partial(rng, own) for key, own in value.items() if rng.random() < 0.7}
    if isinstance(value, list):
        return [partial(rng, own) for own in value[: rng.randint(0, len(value))]]
    return value and rng.choice(["Alt 😀", "Zeile\nzwei\n", ""])


def as_php(value):
    if isinstance(value, dict):
        return (
            "array("
            + "".join(f"\n{as_php(key)} => {as_php(own)}, // c" for key, own in value.items())
            + "\n)"
        )
    if isinstance(value, list):
        return f"[{', '.join(map(as_php, value))}]"
    return "null" if value is None else "'" + value.replace("'", "\\'") + "'"


def spelled(rng, value, language, ending):
    if ending == "json":
        return json.dumps(value, indent=rng.choice([None, 2, "\t"]), ensure_ascii=rng.random() < 0.5)
    if ending == "php":
        return f"<?php return {as_php(value)};"
    style = rng.choice([False, False, None, True])
    text = yaml.safe_dump(
        {language: value}, default_flow_style=style, allow_unicode=True, indent=rng.choice([2, 4])
    )
    return rng.choice([text, text.rstrip("\n"), text.replace("\n", "\r\n"), f"# c\n---\n{text}# c\n"])


def filled(value, texts, path=()):
    if isinstance(value, dict):
        return {key: filled(own, texts, (*path, key)) for key, own in value.items()}
    if isinstance(value, list):
        return [filled(own, texts, (*path, str(number))) for number, own in enumerate(value)]
    return value and texts[".".join(path)]


@pytest.mark.parametrize("ending", ["json", "yml", "php"])
def test_any_missing_part_of_a_tree_is_written_so_that_its_platform_loads_the_intended_tree(ending, tmp_path):
    rng, paths, expected = random.Random(0), [], []
    for number in range(150):
        source = tree(rng)
        (folder := tmp_path / str(number)).mkdir()
        (folder / f"en.{ending}").write_bytes(spelled(rng, source, "en", ending).encode())
        path = folder / f"de.{ending}"
        path.write_bytes(spelled(rng, partial(rng, source, is_top=True), "de", ending).encode())
        ids = [segment.id for segment in localisation.segments(path, PLAIN)]
        texts = {
            name: "".join(rng.choices(PIECES, k=rng.randint(1, 4))) + rng.choice(["", "x"]) for name in ids
        }
        path.write_bytes(localisation.with_translations(path, PLAIN, dict(enumerate(texts.values()))))
        catalogue = localisation.read(path, PLAIN)
        assert {segment.id: segment.translation for segment in catalogue.segments} == texts
        assert catalogue.flaws == []
        paths.append(path)
        expected.append(filled(source, texts))
    assert loaded(paths) == expected


def corrected(path, texts):
    """Returns the messages of the refusals."""
    segments = {segment.id: segment for segment in localisation.segments(path, PLAIN)}
    rows = [
        Correction("row", key, segments[key].source, [segments[key].translation], texts[key]) for key in texts
    ]
    planned = plan(path, PLAIN, rows)
    if planned.content:
        path.write_bytes(planned.content)
    return [result.refusal.message for result in planned.results if result.refusal]


def test_a_missing_array_is_written_as_an_array_and_only_whole(write):
    write("en.json", '{"tips": ["First", "Second"], "quit": "Quit"}')
    path = write("de.json", "{}")
    assert corrected(path, {"tips.1": "Zweitens", "quit": "Ende"}) == [
        "an array is written whole, so translate tips.0 too"
    ]
    assert corrected(path, {"tips.0": "Erstens", "tips.1": "Zweitens"}) == []
    assert loaded([path]) == [{"quit": "Ende", "tips": ["Erstens", "Zweitens"]}]


def test_one_try_names_every_text_that_cannot_be_written(write):
    def refusing(_, entry, *__):
        raise Unwritable({entry.key: "no"})

    write("en.json", '{"a": "Yes", "b": "No", "c": ["One", "Two"]}')
    files = Monolingual(json_files.entries, refusing, json_files.added)
    with pytest.raises(Unwritable) as raised:
        files.with_translations(
            write("de.json", '{"a": "Ja", "b": "Nein"}'), PLAIN, dict.fromkeys(range(3), "x")
        )
    assert list(raised.value.reasons) == ["a", "b", "c.0"]


def test_a_text_that_stands_where_the_source_has_a_group_is_not_overwritten(write):
    write("en.json", '{"menu": {"quit": "Quit"}, "a": "Yes"}')
    with pytest.raises(Unwritable, match="another kind of value at menu"):
        localisation.with_translations(write("de.json", '{"menu": "Menü", "a": "Ja"}'), PLAIN, {0: "Ende"})


@pytest.mark.parametrize(
    ("source", "before", "language", "keys"),
    [
        (
            {"n_one": "{{count}} a", "n_other": "{{count}} b"},
            {"n_one": "{{count}}"},
            "pl",
            ["n_few", "n_many", "n_other"],
        ),
        ({"n_one": "{{count}} a", "n_other": "{{count}} b"}, {}, "ja", ["n_other"]),
        ({"n_one": "{{count}} a", "n_other": "{{count}} b"}, {}, "fr", ["n_one", "n_other", "n_many"]),
        ({"n": "{{count}} a", "n_plural": "{{count}} b"}, {}, "ru", ["n_0", "n_1", "n_2"]),
        ({"n": "{{count}} a", "n_plural": "{{count}} b"}, {"n": "{{count}}"}, "de", ["n_plural"]),
        ({"n": "{{count}} a", "n_plural": "{{count}} b"}, {"n_plural": "{{count}}"}, "de", ["n"]),
        ({"n": "{{count}} b"}, {"n_one": "{{count}}", "n_few": "{{count}}"}, "ro", ["n_other"]),
    ],
)
def test_the_missing_forms_of_i18next_are_written_under_its_own_keys(source, before, language, keys, write):
    write("en.json", json.dumps({"group": source}))
    path = write(f"{language}.json", json.dumps({"group": before}))
    empty = [segment.id for segment in localisation.segments(path, PLAIN) if not segment.translation]
    assert empty == [f"group.{key}" for key in keys]
    assert corrected(path, dict.fromkeys(empty, "{{count}} x")) == []
    assert loaded([path]) == [{"group": before | dict.fromkeys(keys, "{{count}} x")}]


@pytest.mark.parametrize(
    "before", ["", "---\n", "de:\n", "de: {}", "de:\n  n: ~ # c\n", "de:\n  n:\n    one: ''"]
)
def test_a_plural_is_written_into_a_rails_file_that_has_little_or_nothing(before, write):
    write("en.yml", "en:\n  n:\n    one: One file\n    other: '%{count} files'\n")
    path = write("de.yml", before)
    assert corrected(path, {"n.one": "Eine Datei", "n.other": "%{count} Dateien"}) == []
    assert loaded([path]) == [{"n": {"one": "Eine Datei", "other": "%{count} Dateien"}}]


@pytest.mark.parametrize("form", ["\n    <<: *base", " *base", " {<<: *base}"])
def test_a_new_key_overrides_what_an_alias_brings_and_keeps_the_rest(form, write):
    write(
        "en.yml",
        "en:\n base: {save: Save, quit: Quit}\n form: {save: Save draft}\n a: Close\n b: Close all\n",
    )
    path = write(
        "de.yml", f"de:\n  base: &base\n    save: S\n    quit: Q\n  form:{form}\n  a: &a Zu\n  b: *a\n"
    )
    assert corrected(path, {"form.save": "Entwurf", "b": "Alle zu"}) == []
    base = {"save": "S", "quit": "Q"}
    assert loaded([path]) == [{"base": base, "form": base | {"save": "Entwurf"}, "a": "Zu", "b": "Alle zu"}]


@pytest.mark.parametrize("header", ["|", "|+", ">-"])
def test_a_key_after_a_block_of_text_leaves_that_text_as_it_is(header, write):
    write("en.yml", "en:\n  a: Text\n  b: Quit\n")
    path = write("de.yml", f"de:\n  a: {header}\n    Zeile\n\n# c\n")
    (before,) = loaded([path])
    assert corrected(path, {"b": "Ende"}) == []
    assert loaded([path]) == [before | {"b": "Ende"}]


@pytest.mark.parametrize("before", [{}, {"by": {"message": "Geteilt"}}])
def test_an_extension_gets_the_placeholders_that_its_new_text_needs(before, tmp_path):
    listed = {"user": {"content": "$1"}}
    for language, messages in (
        ("en", {"by": {"message": "By $user$", "placeholders": listed}}),
        ("de", before),
    ):
        (path := tmp_path / "_locales" / language / "messages.json").parent.mkdir(parents=True)
        path.write_text(json.dumps(messages))
    assert corrected(path, {"by": "Von $user$"}) == []
    assert loaded([path]) == [{"by": {"message": "Von $user$", "placeholders": listed}}]


def test_php_strings_read_as_php_reads_them(write):
    text = r"""<?php
declare(strict_types=1);
return array(
    'single' => 'it\'s \\ \n $a', "double" => "tab\t\x41\101\u{1F600}\xC3\xBC \$a \q \"", # c
    'joined' => ('a' . "b") /* c */ . 'c',
    'here' => <<<TEXT
      one \" \t
        two
      TEXT,
    'now' => <<<'TEXT'
    $a \t
    TEXT,
);
"""
    write("en.php", text)
    path = write("de.php", text)
    assert [{s.id: s.translation for s in localisation.segments(path, PLAIN)}] == loaded([path])
