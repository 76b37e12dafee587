import numpy as np
import pytest

from configs.errors import UserError
from corpora.ranking import trails
from corpora.ranking.simulation import Crowd, simulate
from corpora.segments import Corpus, Segment
from corpora.tagging.reading import EXAMPLE, read_corpus


def test_the_crowd_follows_the_papers_workflow():
    corpus = read_corpus(EXAMPLE)
    frame = simulate(corpus, Crowd(sentences=100, ranked_share=0.25))
    sentences = trails.from_frame(frame).sentences
    assert frame.equals(simulate(corpus, Crowd(sentences=100, ranked_share=0.25)))
    assert not frame.equals(simulate(corpus, Crowd(sentences=100, ranked_share=0.25), seed=1))
    assert sum(not np.isnan(sentence.quality).any() for sentence in sentences) == 25
    for sentence, segment in zip(sentences, corpus.segments, strict=True):
        assert (sentence.source, sentence.text[0]) == (segment.source, segment.translation)
        assert 3 <= len(sentence) <= 6 and (sentence.parent < 0).tolist() == [True, True] + [False] * (
            len(sentence) - 2
        )
        # Nobody comes after the last worker to rate them, and a machine takes no time.
        assert np.isnan([sentence.peer_rating[-1], *sentence.seconds[:2]]).all()
        assert ((sentence.peer_rating[:-1] >= 1) & (sentence.peer_rating[:-1] <= 5)).all()


def test_editing_helps_on_the_whole():
    frame = simulate(read_corpus(EXAMPLE), Crowd(ranked_share=1.0))
    rank = frame.astype({"rank": float}).groupby("origin")["rank"].mean()
    assert rank["simulated"] < rank["machine"]


def test_text_without_spaces_is_edited_by_the_character():
    corpus = Corpus(
        "c", [Segment("1", "The file is empty.", "文档是空白的。", "文件是空的。")], tokenized=False
    )
    assert not simulate(corpus, Crowd())["text"][:1].str.contains(" ").any()
    with pytest.raises(UserError, match="has no post-edits"):
        simulate(corpus.having([Segment("1", "a", "b")]), Crowd())
