"""Keeps a fine-tuned tagger from forgetting what the user's labels say nothing of.

Post-edits do not tell which errors change the meaning, and verdicts do not tell what an editor would change.
The start's own opinion stands in for the missing labels, also on a few errors that are put in for the
purpose.
"""

import random
from collections.abc import Iterator, Sequence

from corpora.segments import Segment
from corpora.splits import sample
from models.pretrained_tagger import PretrainedTagger
from trainers.material.generated import changes
from trainers.material.generated.texts import Language
from trainers.pretrained_tagger.encoding import Encoder
from trainers.pretrained_tagger.lessons import Lesson, Treatment, dealt

_CHANGED_SHARE = 0.12
_CHANGES = (
    changes.wrong_word,
    changes.omitted_word,
    changes.omitted_clause,
    changes.added_word,
    changes.unrelated,
)


def with_opinions(
    start: PretrainedTagger, lessons: Sequence[Lesson], unlabelled: Sequence[Segment]
) -> list[Lesson]:
    """Returns `lessons`, and further ones in which the start's opinion is all there is to learn."""
    segments = [segment for lesson in lessons for segment in lesson.segments]
    further = [*_changed(segments, start.settings.seed), *unlabelled]
    opinions = Encoder(start).opinions([*segments, *further])
    return dealt(opinions, [*lessons, *(Lesson([one], Treatment(edit_weight=0.0)) for one in further)])


def _changed(segments: Sequence[Segment], seed: int) -> Iterator[Segment]:
    rng = random.Random(seed)
    language = Language((segment.translation for segment in segments), is_english=False)
    for segment in sample(segments, round(_CHANGED_SHARE * len(segments)), seed):
        if text := rng.choice(_CHANGES)(segment.post_edit or segment.translation, language, rng):
            yield Segment("changed", segment.source, text)
