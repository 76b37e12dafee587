"""The interface strings that the shipped tagger learns from, and those of a project that it never saw."""

from corpora.checks import failed_checks
from corpora.segments import Segment
from trainers.material import parallel
from trainers.material.generated import texts
from trainers.material.generated.neighbours import bare
from trainers.material.parallel import Translations

TRAINING_PROJECTS, DEV_PROJECT = ("django", "sphinx", "jupyterlab"), "wagtail"


def is_usable(source: str, translation: str) -> bool:
    """A string is not if it has no words, fails a check, or is a longer one that was only copied."""
    words = texts.words(source)
    copied = bare(source) == bare(translation) and (len(words) > 2 or len(source) > 16)
    worded = bool(words and texts.words(translation)) and 1 < len(source) < 400
    return worded and not copied and not failed_checks(Segment("", source, translation))


def strings(*projects: str) -> Translations:
    found = {
        language: {
            source: translation for source, translation in own.items() if is_usable(source, translation)
        }
        for language, own in parallel.catalogues(*projects).items()
    }
    return {language: own for language, own in found.items() if len(own) >= 150}


def dev_strings() -> Translations:
    """Returns those of DEV_PROJECT, without the pairs of texts that a training project has too."""
    seen = {
        tuple(map(bare, pair))
        for own in parallel.catalogues(*TRAINING_PROJECTS).values()
        for pair in own.items()
    }
    return {
        language: dict(pair for pair in own.items() if tuple(map(bare, pair)) not in seen)
        for language, own in strings(DEV_PROJECT).items()
    }
