import numpy as np
import pytest
import sklearn.metrics
from hypothesis import given
from hypothesis import strategies as st

from configs.errors import UserError
from corpora.segments import Error, Segment
from corpora.tagging import error_metrics
from corpora.tagging.reading import read_corpus

MQM = """rater\tsource\ttranslation\tcategory\tseverity
a\tLog out now\tJetzt <v>anmelden</v>\tAccuracy/Mistranslation\tMajor
a\tLog out now\t<v>Jetzt</v> anmelden\tStyle/Awkward\tMajor
b\tLog out now\tJetzt anmelden\tNo-error\tNo-error
a\tSave <v>all</v> files\tDateien speichern\tAccuracy/Omission\tMajor
a\tQuit\t<v>beenden</v>\tFluency/Spelling\tMinor
"""


def test_mqm_rows_become_one_segment_with_the_mean_of_its_raters(write):
    log_out, save, quit_ = read_corpus(write("mqm.tsv", MQM)).segments
    assert (log_out.translation, log_out.wrong, log_out.score) == ("Jetzt anmelden", 0.5, -5)
    assert log_out.errors == (Error("translation", 6, 14, True, 0.5), Error("translation", 0, 5, False, 0.5))
    assert (save.source, save.errors) == ("Save all files", (Error("source", 5, 8, True),))
    assert (quit_.wrong, quit_.score) == (0, -1)


def test_a_verdict_is_right_wrong_or_unknown(write):
    table = "source,translation,Verdict\na,b,Wrong\nc,d,OK\ne,f,\n"
    assert [s.wrong for s in read_corpus(write("job.csv", table)).segments] == [1, 0, None]
    with pytest.raises(UserError, match=r"line 5.*Write right or wrong"):
        read_corpus(write("job.csv", table + "g,h,maybe\n"))


def test_an_error_outside_its_text_is_refused(write):
    row = '{"source": "a", "translation": "b", "errors": [{"start": 0, "end": 2, "severity": "major"}]}\n'
    with pytest.raises(UserError, match="lies outside the translation"):
        read_corpus(write("job.jsonl", row))


@given(st.lists(st.tuples(st.booleans(), st.sampled_from([0.1, 0.2, 0.5, 0.9])), max_size=60))
def test_auc_and_the_share_caught_are_scikit_learns(rows):
    wrong, scores = map(np.array, zip((True, 0.5), (False, 0.2), *rows, strict=True))
    assert error_metrics.auc(wrong, scores) == pytest.approx(sklearn.metrics.roc_auc_score(wrong, scores))
    false_alarms, caught, _ = sklearn.metrics.roc_curve(wrong, scores, drop_intermediate=False)
    assert error_metrics.caught(wrong, scores) == pytest.approx(caught[false_alarms <= 0.05].max())


def test_a_span_of_another_severity_earns_half():
    segment = Segment("", "source", "abcdefgh", errors=(Error("translation", 0, 4, True),))
    spans = [{"side": "translation", "start": 2, "end": 7, "severity": "minor"}]
    assert error_metrics.span_counts(segment, {"spans": spans}) == (1, 5, 4)
