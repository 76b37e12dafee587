import re
import shutil
import subprocess
from xml.sax.saxutils import escape

import polib
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from configs.errors import UserError
from configs.reading import PLAIN, Reading
from corpora import localisation
from corpora.checks import failed_checks
from corpora.tagging.reading import read_corpus

CONTENTS = {
    "job.xlf": [
        ("007", "Open the <g1>file</g1><x2/>.", "Öffnen Sie die <g1>Datei</g1>."),
        ("cdata", "<b>Save</b> it", ""),
        ("native", "<g1>Help</g1><x2/>", ""),
        ("2/007", "Yes", "Ja"),
    ],
    "job2.xlf": [
        ("u1", "Close", "Schließen"),
        ("u2:1", "<g1>Hi</g1> <x2/>.", "<g1>Hallo</g1> <x2/>."),
        ("u2:2", "Ring\a it.", "Läuten."),
    ],
    "job.sdlxliff": [("t1:1", "Open the file.", "Öffnen Sie die Datei."), ("t1:3_x0020_a", "Go.", "")],
    "job.mqxliff": [("1", "Open the file.", "Öffnen Sie die Datei."), ("3", "Go.", "")],
    "job.tmx": [("a", "<g1>Open</g1><x2/>", "<g1>Öffnen</g1>"), ("3", "The file", "Die Akte")],
    "job.po": [
        ('menu|Open the file "%s"', 'Open the file "%s"', "Öffnen Sie die Akte C:\\"),
        ("%d file[0]", "%d files", "Keine Dateien"),
        ("%d file[1]", "%d file", "Eine Datei"),
        ("%d file[2]", "%d files", "Dateien"),
        ("Yes\n", "Yes\n", ""),
    ],
}
OUR_NOTES = re.compile(
    r'\s{0,12}<(?:x:)?notes>(?:<(?:x:)?note category="postedit"[^<]*</(?:x:)?note>)+</(?:x:)?notes>'
    r'|\s{0,12}<[\w:]+ \w+="(?:x-)?postedit"[^<]*</[\w:]+>|# postedit: [^\n]*\n'
)


def contents(path, reading=PLAIN):
    return [(s.id, s.source, s.translation) for s in read_corpus(path, reading).segments]


def noted(path, note, reading=PLAIN):
    output = path.with_name(f"noted{path.suffix}")
    localisation.write_with_notes(path, reading, [(row[0], note) for row in contents(path, reading)], output)
    return output


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16", "ISO-8859-1", "GB18030"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("name", CONTENTS)
def test_notes_are_all_that_changes_and_replace_their_own(name, line_end, encoding, samples, write):
    text = (samples / name).read_text("utf-8").replace("\n", line_end)
    if encoding != "UTF-8":
        text = re.sub("(?i)utf-8", encoding, text.removeprefix("\ufeff")).replace("\\303\\226", "Ö")
    # The one sample that declares no encoding, and the one encoding that a PO file cannot declare.
    reading = Reading(encoding) if name == "job2.xlf" or (name, encoding) == ("job.po", "UTF-16") else PLAIN
    path = write(name, text.encode(encoding))
    assert contents(path, reading) == CONTENTS[name]
    once = noted(path, "ü & <first>", reading).read_bytes()
    assert OUR_NOTES.sub("", once.decode(encoding)) == text
    assert once.decode(encoding).count("first") == len(CONTENTS[name])
    again = noted(noted(path, "second", reading), "ü & <first>", reading)
    assert again.read_bytes() == once and contents(again, reading) == CONTENTS[name]


@pytest.mark.parametrize(
    ("name", "unit", "order"),
    [
        ("job.sdlxliff", "trans-unit[@id='t1']", "source seg-source target note note seg-defs"),
        ("job.mqxliff", "trans-unit", "source target note minorversions"),
        ("job2.xlf", "unit", "matches changeTrack notes segment"),
        ("job2.xlf", "unit[@id='u2']/{*}notes", "note note note"),
        ("job.tmx", "tu", "note prop tuv tuv"),
    ],
)
def test_notes_stand_where_the_schema_has_them(name, unit, order, samples, write):
    element = etree.parse(noted(write(name, (samples / name).read_bytes()), "text")).find(f".//{{*}}{unit}")
    assert [etree.QName(child).localname for child in element] == order.split()


def test_gettext_takes_a_po_file_with_notes(samples, write):
    path = noted(write("job.po", (samples / "job.po").read_bytes()), "HTER 0.50.")
    assert polib.pofile(str(path))[0].tcomment == "Kept.\npostedit: HTER 0.50."
    if not shutil.which("msgfmt"):
        pytest.skip("gettext is not installed")
    compiled = [subprocess.check_output(["msgfmt", "-f", "-o", "-", p]) for p in (samples / "job.po", path)]
    assert compiled[0] == compiled[1]


def test_a_plural_form_for_one_count_may_spell_it_out(samples):
    assert list(map(failed_checks, read_corpus(samples / "job.po").segments[1:4])) == [
        [],
        [],
        ["placeholder %d is missing"],
    ]


TEXT = st.text(
    st.characters(exclude_categories=["Cc", "Cs", "Cn"]) | st.sampled_from("<>&\"' \n]"), max_size=8
)


def inline(around, alone):
    """Draws markup, with the text that it should be read as."""
    leaves = TEXT.map(lambda text: (escape(text), text)) | st.just((f'<{alone} id="2"/>', "<x2/>"))

    def joined(parts):
        return st.lists(parts, max_size=3).map(
            lambda rows: tuple("".join(row[i] for row in rows) for i in (0, 1))
        )

    def wrapped(parts):
        return joined(parts).map(
            lambda both: (f'<{around} id="1">{both[0]}</{around}>', f"<g1>{both[1]}</g1>")
        )

    return joined(st.recursive(leaves, wrapped, max_leaves=4))


@pytest.mark.parametrize("version", [1, 2])
@given(data=st.data(), note=TEXT, gap=st.sampled_from(["", "\n\t", "<!-- c -->", f"<!--{'é' * 70_000}-->"]))
def test_any_xliff_keeps_its_content(version, data, note, gap, tmp_path_factory):
    texts = inline("g", "x") if version == 1 else inline("pc", "ph")
    rows = data.draw(st.lists(st.tuples(texts, texts), min_size=1, max_size=3))
    shape = (
        '<trans-unit id="{}">{}</trans-unit>'
        if version == 1
        else '<unit id="{}"><segment>{}</segment></unit>'
    )
    units = (
        shape.format(i, f"<source>S{s[0]}</source>{gap}<target>{t[0]}</target>{gap}")
        for i, (s, t) in enumerate(rows)
    )
    text = f'<xliff xmlns="urn:{version}"><file>{gap.join(units)}{gap}</file></xliff>'
    path = tmp_path_factory.getbasetemp() / "any.xlf"
    path.write_bytes(text.encode())
    output = noted(path, note)
    assert contents(path) == contents(output) == [(str(i), f"S{s[1]}", t[1]) for i, (s, t) in enumerate(rows)]
    assert [element.text or "" for element in etree.parse(output).iter("{*}note")] == [note] * len(rows)
    assert OUR_NOTES.sub("", output.read_bytes().decode()) == text


@given(st.lists(st.tuples(TEXT, st.text('ab \\"\n\t\u2028é', max_size=200)), max_size=4))
def test_po_files_read_as_polib_wrote_them(tmp_path_factory, rows):
    catalogue, path = polib.POFile(wrapwidth=0), tmp_path_factory.getbasetemp() / "any.po"
    catalogue.extend(polib.POEntry(msgid=f"S{source}", msgstr=translation) for source, translation in rows)
    path.write_bytes(str(catalogue).encode())
    assert [row[1:] for row in contents(path)] == [
        (f"S{source}", translation) for source, translation in rows
    ]


def test_a_memory_of_several_languages_needs_two_named(write):
    variants = "".join(f'<tuv xml:lang="{code}"><seg>{code}</seg></tuv>' for code in ("en", "de-DE", "fr"))
    path = write("m.tmx", f'<tmx><header srclang="en"/><body><tu>{variants}</tu></body></tmx>')
    with pytest.raises(UserError, match=r"line 1: .*en, de-DE, fr.*--target_language"):
        read_corpus(path)
    assert contents(path, Reading(target_language="de")) == [("1", "en", "de-DE")]
    assert contents(path, Reading(source_language="FR", target_language="en")) == [("1", "fr", "en")]
    with pytest.raises(UserError, match="no unit has both languages; it has de-DE, en, fr"):
        read_corpus(path, Reading(target_language="it"))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (
            "a.xlf",
            '<!DOCTYPE x [<!ENTITY e SYSTEM "secret.txt">]><xliff>&e;</xliff>',
            "line 1: its DOCTYPE declares",
        ),
        ("a.tmx", '<!DOCTYPE tmx SYSTEM "secret.txt">\n<tmx>&e;</tmx>', "line 2: &e; is not XML"),
        ("a.xlf", "<xliff>\n<file></xliff>", "line 2: not well-formed"),
        ("a.xlf", "", "line 1: not well-formed"),
        ("a.xlf", "<tmx/>", "calls for <xliff>"),
        ("a.xlf", "<xliff>\n<trans-unit/></xliff>", "line 2: the unit has no <source>"),
        ("a.xlf", "<xliff>\nschön</xliff>".encode("cp1252"), "line 2: not utf-8 text.*--encoding"),
        ("a.xlf", ("<xliff>", "<g>", 100), "nested past the limit of 100"),
        ("a.xlf", ("<xliff><unit>", "x", 2**24), "past the limit of 16 MiB"),
        ("a.xlf", ("<xliff a='", "x", 2**24), "past the limit of 16 MiB"),
        ("a.po", 'msgid "a"\nmsgstr "b\n', "line 2: not PO syntax"),
        ("a.po", 'msgid "a"\n\nmsgid "b"\nmsgstr ""', "line 3: found msgid where msgstr"),
        ("a.po", 'msgid "a"\nmsgid_plural "b"\nmsgstr[1] ""', r"line 3: .*msgstr\[0\] belongs"),
        ("a.po", '\nmsgid "a"\n', "line 2: the file ends within"),
        ("a.po", 'msgid "a"\nmsgstr "schön"'.encode("cp1252"), "line 2: not utf-8 text.*--encoding"),
        ("a.po", ('msgid "a"\nmsgstr ', '"x"', 20_001), "line 1: the translation has 20,001"),
    ],
)
def test_mistakes_name_the_file_and_line(name, text, message, write):
    write("secret.txt", '<!ENTITY e "read">')
    with pytest.raises(UserError, match=f"{name}.*{message}"):
        read_corpus(write(name, text[0] + text[1] * text[2] if isinstance(text, tuple) else text))


def test_a_pair_of_files_is_matched_by_id(write):
    def po(*rows):
        return "\n".join(f'{flag}\nmsgid "{source}"\nmsgstr "{text}"' for source, text, flag in rows)

    translated = write("c++.po", po(*((name, name.upper(), "#, fuzzy") for name in "abcde")))
    edited = write(
        "b.po", po(("d", "", ""), ("c", "C", "#, fuzzy"), ("b", "B", ""), ("a", "new", "#, fuzzy"))
    )
    assert [s.post_edit for s in read_corpus(f"{translated}+{edited}").segments] == [
        "new",
        "B",
        None,
        None,
        None,
    ]
    table = write("t.csv", "id,source,translation\na,another source,x\n")
    with pytest.raises(UserError, match="no segment has the same id and source"):
        read_corpus(f"{translated}+{table}")
