import random

import pytest

from benchmarks.platforms import lrelease
from configs.reading import PLAIN
from corpora import localisation
from corpora.localisation.qt import plurals


def ts(messages, language="ru"):
    return f'<TS version="2.1" language="{language}">\n<context><name>C</name>\n{messages}\n</context></TS>\n'


def message(translation, source="Open"):
    return f"<message><source>{source}</source><translation>{translation}</translation></message>"


def plural(*forms):
    inner = "".join(f"<numerusform>{form}</numerusform>" for form in forms)
    return message(inner, "%n file(s)").replace("<message>", '<message numerus="yes">')


@pytest.fixture
def compiled(needs):
    needs(lrelease.PROGRAM)

    def translator(file):
        assert lrelease.build(file.path) == ""
        return lrelease.translator(file.path)

    return translator


def test_the_plural_rules_are_those_that_qt_follows(put, needs):
    needs(lrelease.PROGRAM)
    codes = [*plurals.FORMULAS, "pt-BR", "pt-PT"]
    paths = [put(f"{code}.ts", ts(plural(*range(6)), code.replace("-", "_"))).path for code in codes]
    assert lrelease.build(*paths) == ""
    for code, path in zip(codes, paths, strict=True):
        translate = lrelease.translator(path)
        ours = {count: str(form) for form, counts in plurals.counts(code).items() for count in counts}
        assert ours == {count: translate("C", "%n file(s)", count) for count in range(200)}, code


@pytest.mark.parametrize(
    ("language", "forms", "findings"),
    [
        ("tr", ["%n dosya"], []),
        ("tr", ["Bir dosya", "%n dosya"], ["placeholder: %n is missing"]),
        ("lv", ["%n fails", "%n faili", "Nav failu"], []),
        ("ru", ["%n файл", "%n файла"], ["plural: form 2 is missing"]),
        ("ru", ["%n файл", "", "%n файлов"], ["plural: form 1 is missing"]),
        (
            "",
            ["%n Datei", "%n Dateien"],
            ["file: <TS> names no language, so lrelease keeps only one plural form"],
        ),
    ],
)
def test_forms_are_judged_by_qts_rules(language, forms, findings, put):
    found = put("app.ts", ts(plural(*forms), language)).findings()
    assert [text.removeprefix("C|%n file(s)[0]").strip() for text in found] == findings


@pytest.mark.parametrize(
    ("messages", "finding"),
    [
        (message("Открыть<br/>"), "<br> cannot stand in <translation>"),
        (message("От<!-- c -->крыть"), "a comment stands within"),
        (message("Открыть<numerusform/>"), "<numerusform> cannot stand"),
        (plural().replace("<translation>", "<translation>%n"), "outside any <numerusform>"),
        ('<name>C<byte value="x1"/></name>', "<byte> cannot stand in <name>"),
        (message("Открыть") + "x", "text stands loose in <context>"),
        (message("Открыть") + "<translation/>", "<translation> cannot stand in <context>"),
    ],
)
def test_what_lrelease_refuses_is_one_finding(messages, finding, put, needs):
    file = put("app.ts", ts(messages))
    (found,) = file.findings()
    assert finding in found
    needs(lrelease.PROGRAM)
    assert lrelease.build(file.path)


def test_a_message_that_stands_twice_is_a_finding_if_the_texts_differ(put):
    assert put("app.ts", ts(message("Открыть") * 2)).findings() == []
    (found,) = put("app.ts", ts(message("Открыть") + message("Закрыть"))).findings()
    assert "defined twice" in found


@pytest.mark.parametrize("present", [[], [""], ["%n файл"], ["%n файл", ""]])
def test_the_forms_that_a_message_lacks_are_written(present, put, compiled):
    file = put("app.ts", ts(plural(*present).replace("<translation>", '<translation type="unfinished">')))
    forms = ["%n файл", "%n файла", "%n файлов"]
    assert file.correct({f"C|%n file(s)[{form}]": text for form, text in enumerate(forms)}) == {}
    assert "unfinished" not in file.text
    translate = compiled(file)
    assert [translate("C", "%n file(s)", count) for count in (21, 3, 5)] == forms


def test_any_written_text_compiles_and_shows_as_typed(put, compiled):
    rng = random.Random(0)
    texts = {f"s{i}": "x" + "".join(rng.choices(["]]>", *"я 😀\"'\\\n\t&<"], k=8)) + " y" for i in range(200)}
    file = put("app.ts", ts("\n".join(message("", source) for source in texts)))
    assert file.correct({f"C|{source}": text for source, text in texts.items()}) == {}
    translate = compiled(file)
    assert [translate("C", source, -1) for source in texts] == list(texts.values())


@pytest.mark.parametrize(
    ("text", "is_qt"),
    [
        (f"<!-- {'Licence. ' * 20_000}-->\n{ts('')}", True),
        ('\ufeff<?xml version="1.0"?>\n<!DOCTYPE TS>\n' + ts(""), True),
        ("export const first = <TS>(all: TS[]) => all[0];", False),
        ("// <TS> is Qt's root.\nexport {};", False),
    ],
    ids=["licence", "declaration", "generic", "comment"],
)
def test_a_qt_file_is_told_from_typescript(text, is_qt, put):
    path = put("app.ts", text).path
    assert localisation.format_of(path).recognises(path) == is_qt
    assert not is_qt or localisation.read(path, PLAIN).flaws == []
