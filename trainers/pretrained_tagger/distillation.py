"""Gives lessons the opinions of a larger tagger, for a small one to learn from (Hinton et al., 2015)."""

import contextlib
import dataclasses
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from corpora.files import replacing
from corpora.segments import Corpus, Segment
from export.pretrained.adapter import read_tagger
from serving import locations
from serving.runners.int8 import Int8Encoder
from trainers.pretrained_tagger.encoding import Encoder
from trainers.pretrained_tagger.lessons import Lesson, dealt

# How far the teacher counts beside a label. People disagree with each other, and a generated error is sure.
_BESIDE_PEOPLE, _BESIDE_GENERATED = 0.75, 0.4


def taught_by(teacher: str, lessons: Sequence[Lesson], folder: Path) -> list[Lesson]:
    """The opinions are kept in `folder`, so that a restart need not ask for them again."""
    segments = [segment for lesson in lessons for segment in lesson.segments]
    text = str(Corpus("", segments, True).fingerprint()["sha256"])
    store = folder / f"opinions-{locations.folder(teacher).name}-{text[:12]}.npz"
    if not store.exists():
        found = _opinions(teacher, segments)
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(store) as scratch, scratch.open("wb") as file:
            np.savez(file, values=np.concatenate(found), ends=np.cumsum(list(map(len, found))))
    with np.load(store) as stored:
        opinions = np.split(stored["values"], stored["ends"][:-1])
    return list(map(_for_a_student, dealt(opinions, lessons)))


def _opinions(name: str, segments: Sequence[Segment]) -> list[np.ndarray]:
    teacher, export = read_tagger(name), locations.saved_model(name)
    with contextlib.ExitStack() as stack:
        if locations.runs_in_int8(export):
            teacher.transformer.stand_in = stack.enter_context(contextlib.closing(Int8Encoder(export))).states
        return list(Encoder(teacher).opinions(segments))


def _for_a_student(lesson: Lesson) -> Lesson:
    if not lesson.treatment.is_generated:
        return lesson._replace(treatment=lesson.treatment._replace(opinion_share=_BESIDE_PEOPLE))
    # The teacher knows better what an editor would change than the rule that put one error in.
    segments = [dataclasses.replace(s, tags=None, gap_tags=None, hter=None) for s in lesson.segments]
    treatment = lesson.treatment._replace(edit_weight=0.6, edit_shift=0.0, opinion_share=_BESIDE_GENERATED)
    return Lesson(segments, treatment, lesson.opinions)
