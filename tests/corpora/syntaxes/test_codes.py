import random

import pytest

from configs.errors import UserError
from corpora import checks
from corpora.segments import Details, Segment
from corpora.syntaxes import codes, own_pattern, prose, table
from corpora.syntaxes.deciding import syntax_of

PIECES = [
    *"%{}$@:|'#<>, \n\\01nsd",
    *(
        "%s",
        "%1$d",
        "%%",
        "{0}",
        "{n}",
        "{{n}}",
        "%{n}",
        "<b>",
        "</b>",
        "word",
        "%#@n@",
        "$t(a)",
        "@:a",
        ":name",
    ),
    "{n, plural, one {",
    "} other {",
    "}}",
    "{0,choice,0#",
    "|1<",
    "{ $n ->\n*[other] ",
    "\n}",
    "{0:{1}}",
]


@pytest.mark.parametrize(
    ("formats", "text", "expected"),
    [
        (
            "",
            "%(name)s has <b>{n}</b> at https://a.org/%s.",
            ["%(name)s", "<b>", "{n}", "</b>", "https://a.org/%s"],
        ),
        ("", "100% free", []),
        ("android", "%1$,d%% of %2$s", ["%1$,d", "%%", "%2$s"]),
        ("icu", "{n, plural, one {a #} other {b}}", ["{n, plural, one {", "#", "} other {", "}}"]),
        ("icu", "{n} and {broken", ["{n}"]),
        ("vue", "@:app | {n}{'@'}", ["@:app", "|", "{n}", "{'@'}"]),
        ("laravel", "Hi :name, at 10:30", [":name"]),
        ("python-brace", "{{a}} {b!r:>5} {}", ["{{", "}}", "{b!r:>5}", "{}"]),
        (r"pattern:__\w+__", "Hi __name__", ["__name__"]),
    ],
)
def test_the_spans_follow_the_syntax(formats, text, expected):
    assert [text[start:end] for start, end in codes.spans(text, frozenset(formats.split()))] == expected


def test_a_translator_is_offered_arguments_and_tags():
    assert codes.to_keep('<a href="%1$s">%2$d%%</a>', frozenset({"android"})) == [
        '<a href="%1$s">',
        "%2$d",
        "</a>",
    ]


def test_a_damaged_placeholder_is_no_prose():
    source, translation = prose.pair("Copy %1 to %2 in 5 s", "% 1 nach %2 in 5 s", frozenset({"qt"}))
    assert (source.split(), translation.split()) == (["Copy", "to", "in", "5", "s"], ["nach", "in", "5", "s"])


@pytest.mark.parametrize("name", ["", *table.SYNTAXES])
def test_any_text_has_ordered_spans_and_agrees_with_itself(name):
    rng, formats = random.Random(0), frozenset([name, "unnumbered"])
    rule = checks.StringRules([checks.RULES["placeholder"]])
    for _ in range(150):
        source, other = ("".join(rng.choices(PIECES, k=rng.randint(1, 7))) for _ in range(2))
        edges = [edge for span in codes.spans(source, formats) for edge in span]
        assert edges == sorted(edges)
        assert all(0 <= edge <= len(source) for edge in edges)
        assert rule.faults(Segment("1", source, source, details=Details(formats=formats))) == [], source
        found = rule.faults(Segment("1", source, other, details=Details(formats=formats)))
        assert all(fault.message for fault in found)


@pytest.mark.parametrize(
    ("sources", "packages", "expected"),
    [
        (["{n, plural, other {#}}", "Hi {name}"], [], "icu"),
        (["Hi {name}"], ["react-intl"], "icu"),
        (["Hi {name}"], ["vue-i18n", "vue"], "vue"),
        (["Hi {name}"], [], "braces"),
        (["Open '{name}'"], [], ""),
        (["Hi {{name}}"], ["i18next", "react-intl"], "i18next"),
        (["Hi {name}"], ["i18next"], "braces"),
        (["Hi %{name}"], [], "rails"),
        (["Welcome to @:app"], [], "vue"),
        (["no tasks | one task | {count} tasks"], [], "vue"),
        (["Hi :name"], [], "laravel"),
        (["Hi %name%"], [], "symfony"),
        (["Hi {{.Name}}"], [], "go-template"),
        (["Hi %s", "Bye %s", "%d left", "Use :help"], [], ""),
        (["Hello"], [], ""),
    ],
)
def test_a_catalogue_is_decided_by_its_sources_and_its_manifest(sources, packages, expected):
    assert syntax_of(sources, packages) == set(expected.split())


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("ICU4", "ICU4 is no syntax"),
        ("pattern:(", "no regular expression"),
        ("pattern:a*", "matches an empty text"),
        ("pattern:(a{999}){999}", "counted repeats"),
        ("pattern:" + "a" * 201, "longer than 200"),
    ],
)
def test_a_bad_name_or_pattern_is_refused(name, reason):
    assert reason in table.refusal(name)


def test_a_pattern_that_never_ends_is_stopped(monkeypatch):
    monkeypatch.setattr(own_pattern, "MAX_SECONDS", 0.05)
    with pytest.raises(UserError, match="takes more than"):
        codes.spans("a" * 5000 + "!", frozenset({r"pattern:(a|aa)+\1$"}))
