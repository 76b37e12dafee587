import random

import pytest

from configs.errors import UserError
from corpora.segments import Corpus, Error, Segment
from corpora.tagging.context import MARK, Context, with_context
from trainers.material import projects
from trainers.material.catalogues import Catalogue
from trainers.material.corrections import Correction
from trainers.material.paragraphs import Paragraphs


def mend(language, key, source, after):
    return Correction("app", language, language, key, source, "", after, "acceptable", True)


def test_projects_that_share_strings_have_one_use_and_four_are_for_testing():
    uses = {
        project.name: use
        for use in (projects.TRAIN, projects.DEV, projects.TEST)
        for project in projects.projects(use)
    }
    for related in (("mozilla-",), ("aosp-", "lineageparts"), ("django",), ("wikipedia-", "commons-")):
        assert len({use for name, use in uses.items() if name.startswith(related)}) == 1
    assert len(projects.projects(projects.TEST)) == 4


def test_a_missing_clone_is_named_with_its_home(tmp_path, monkeypatch):
    monkeypatch.setenv(projects.REPOSITORIES, str(tmp_path))
    project = projects.projects(projects.TEST)[0]
    with pytest.raises(UserError, match=f"Clone {project.home} as {project.name}"):
        project.clone()


def test_a_context_follows_its_source_as_words():
    assert with_context("Light", Context()) == "Light"
    spelled = with_context("Light", Context("pref_themeLight", "Not\ndark.", ["Clair"]))
    assert spelled.split(f" {MARK} ") == ["Light", "pref theme light", "Not dark.", "Clair"]


def test_a_correction_finds_its_string_among_namesakes(tmp_path):
    rows = [mend("de", "theme", "Light", "Hell"), mend("de", "lamp", "Light", "Licht")]
    rows += [mend("fr", "theme", "Light", "Clair"), mend("fr", "lamp", "Light", "Lumière")]
    catalogue = Catalogue(projects.Project("app", "train", "", "", "", ""), rows, tmp_path)
    assert catalogue.entry_of(mend("de", "theme", "Light", "Leicht")).translations["fr"] == "Clair"
    assert catalogue.entry_of(mend("de", "", "Light", "Licht")).translations["fr"] == "Lumière"


def test_a_paragraph_keeps_its_sentences_spans_and_sums_their_points():
    error = Error("translation", 4, 8, True)
    rated = [
        Segment("", f"File {n}.", f"Die Akte {n}.", wrong=0.5, score=-2.0, errors=(error,), document="a")
        for n in range(9)
    ]
    for seed in range(10):
        for paragraph in Paragraphs([Corpus("", rated, False)]).rivals(random.Random(seed)):
            count = paragraph.source.count("File")
            assert count > 1 and (paragraph.score, paragraph.wrong) == (-2 * count, 1 - 0.5**count)
            assert [paragraph.translation[e.start : e.end] for e in paragraph.errors] == ["Akte"] * count
