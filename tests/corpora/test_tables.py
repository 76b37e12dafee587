import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from configs.errors import UserError
from configs.reading import Reading
from corpora import tables
from corpora.tables import write_table
from corpora.tagging.reading import read_corpus


def contents(path, **options):
    return [
        (s.id, s.source, s.translation, s.post_edit) for s in read_corpus(path, Reading(**options)).segments
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.csv", 'id,source,translation,post_edit\n007,NA,"a, b",null\n2,1e3,None,\n'),
        ("t.csv", "\ufeffID;Source;Translation;Post-Edit\r\n007;NA;a, b;null\r\n;;;\r\n\r\n2;1e3;None\r\n"),
        (
            "t.CSV",
            'sep=,\nJob 12, March\n\nid,source,translation,postEdit,,\n007,NA,"a, b",null,,\n2,1e3,None,,,',
        ),
        ("t.csv", 'id, source, translation, post edit\r007, NA, "a, b", null\r2, 1e3, None,\r'),
        ("t.tsv", "source\tid\ttranslation\tpost_edit\nNA\t007\ta, b\tnull\n1e3\t2\tNone\t\n"),
        (
            "t.tsv",
            '"id"\t"source"\t"translation"\t"post_edit"\n"007"\t"NA"\t"a, b"\t"null"\n2\t"1e3"\t"None"\t""\n',
        ),
        (
            "t.jsonl",
            '{"id":"007","source":"NA","translation":"a, b","post_edit":"null"}\n\n'
            '{"ID":2,"Source":"1e3","translation":"None","post_edit":null}\n',
        ),
    ],
)
def test_a_table_as_people_save_it(name, text, write):
    assert contents(write(name, text)) == [("007", "NA", "a, b", "null"), ("2", "1e3", "None", None)]


def test_quotation_marks_in_a_plain_tsv_are_text(write):
    path = write("t.tsv", 'source\ttranslation\n"One\tEins\ntwo"\tzwei\n')
    assert [row[1] for row in contents(path)] == ['"One', 'two"']
    path = write("t.tsv", 'source\ttranslation\n"Go," she said\t"Geh", sagte sie\n')
    assert contents(path)[0][1:3] == ('"Go," she said', '"Geh", sagte sie')


def test_a_workbook_with_a_cover_sheet_and_a_title(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet()
    for row in (["Job 12"], [], ["Id", "Source", "Translation"], [1.0, "007", 12], [], [2, "a", "b"]):
        sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    assert contents(tmp_path / "t.xlsx") == [("1", "007", "12", None), ("2", "a", "b", None)]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_must_be_named(encoding, write):
    path = write("t.csv", "source,translation\nnice,schön\n".encode(encoding))
    with pytest.raises(UserError, match="--encoding"):
        read_corpus(path)
    assert contents(path, encoding=encoding) == [("1", "nice", "schön", None)]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("t.csv", "source,target\na,b\n", "line 1: no column called 'translation'; found: source, target"),
        ("t.csv", "source,translation\na,b\na,b,c\n", "line 3: 3 cells under 2 columns"),
        ("t.csv", 'source,translation\n"a\nb",c\nd,"e\n', "line 4: a quoted cell is not closed"),
        ("t.csv", "source,translation,Source\na,b,c\n", "2 columns are called 'source'"),
        ("t.csv", "\n", "is empty"),
        ("t.csv", "source,translation\nbroken\nline,b\n", "line 2: the row ends before its translation"),
        ("t.jsonl", '{"source":"a","translation":"b"}\n[1]\n', "line 2: not a JSON object"),
        (
            "t.jsonl",
            '{"source":"a","translation":"b"}\n{"source":"a"}\n',
            "line 2: no column called 'translation'",
        ),
        ("t.jsonl", '{"source":"\\ud800","translation":"b"}', "line 1: .*surrogate"),
        pytest.param("t.jsonl", "[" * 100_000, "line 1: not a JSON object", id="deep"),
        ("t.xlsx", "source,translation\n", "not a readable workbook"),
    ],
)
def test_mistakes_name_the_file_and_line(name, text, message, write):
    with pytest.raises(UserError, match=f"{name}.*{message}"):
        read_corpus(write(name, text))


CELLS = st.one_of(
    st.text(max_size=12),
    st.text("'=+-@\t\r\n\",; 1a\u2028", max_size=6),
    st.sampled_from(["_x000D_", "#N/A", "=1+1", "007"]),
)


@pytest.mark.parametrize("ending", tables.ENDINGS)
@given(rows=st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=4))
def test_a_written_table_reads_back_with_the_same_text(ending, rows, tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / f"round{ending}"
    frame = pd.DataFrame(
        [("row", *row) for row in rows], columns=["predicted_rank", "source", "translation"], dtype=object
    )
    write_table(frame, path)
    table = tables.read_table(path, ["source"])
    assert list(zip(table.column("source"), table.column("translation"), strict=True)) == rows


def test_an_apostrophe_in_a_users_own_table_is_text(write):
    assert contents(write("t.csv", "source,translation\n'@name' is taken,'-' geht nicht\n"))[0][1:3] == (
        "'@name' is taken",
        "'-' geht nicht",
    )


def test_json_lines_keep_their_types_and_their_empty_records(write, tmp_path):
    text = (
        '{"source":"","translation":"","n":1.5}\n{"source":"source","translation":"translation","n":null}\n'
    )
    write_table(tables.read_table(write("t.jsonl", text), ["source"]).frame, tmp_path / "out.jsonl")
    assert (tmp_path / "out.jsonl").read_text() == text


def test_text_never_becomes_a_formula(tmp_path):
    frame = pd.DataFrame({"=name": ["=1+1", "@SUM(A1)", "-5", "+cmd|x"]})
    write_table(frame, tmp_path / "t.csv")
    write_table(frame, tmp_path / "t.xlsx")
    assert (tmp_path / "t.csv").read_text().split() == ["'=name", "'=1+1", "'@SUM(A1)", "-5", "'+cmd|x"]
    assert {cell.data_type for cell in openpyxl.load_workbook(tmp_path / "t.xlsx").active["A"]} == {"s"}
