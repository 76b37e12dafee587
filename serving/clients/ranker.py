"""The ranker's client: sentences in, rankings out."""

import functools
from collections.abc import Sequence

import numpy as np
import pandas as pd
from tqdm import tqdm

from corpora.batching import batches_by_size
from corpora.ranking import rankings, rules, trails
from serving.clients.base import Client, senders
from serving.runners.runner import Arrays, Predict

# Bounds both the characters of a request and the cells of its preference matrices.
_BATCH_SIZE = 160_000
# A pretrained encoder takes far longer, so it gets this much less at a time.
_SLOWER = 12
_LONGEST_QUOTE = 60


class RankerClient(Client):
    """Orders the versions of sentences.

    Example:

    ```python
    frame = pd.DataFrame({"sentence_id": 1, "source": "Log out", "text": ["Abmelden", "Anmelden"]})
    postedit.load("multilingual-ranker").rank(frame)["predicted_rank"]
    ```
    """

    kind = "ranker"

    def rank(self, dataframe: pd.DataFrame) -> pd.DataFrame:
        """Returns a copy of a TRAILS data frame with the columns that `postedit rank` adds."""
        read = trails.from_frame(dataframe)
        return rankings.all_versions(read, self.predict(read.sentences))

    def best(self, dataframe: pd.DataFrame) -> pd.DataFrame:
        """Returns the table of `postedit rank --best`."""
        read = trails.from_frame(dataframe)
        return rankings.best_versions(read, self.predict(read.sentences))

    def workers(self, dataframe: pd.DataFrame) -> pd.DataFrame:
        """Returns the table of `postedit rank --workers`."""
        read = trails.from_frame(dataframe)
        return rankings.worker_effects(read, self.predict(read.sentences))

    def predict(self, sentences: Sequence[trails.Sentence]) -> list[rankings.Prediction]:
        """Returns the model's own answer for each sentence. It is never sent the judgements."""
        is_slow = "major_error" in self.model.outputs
        sizes = np.array([max(len(s) ** 2, len(s.source) + sum(map(len, s.text))) for s in sentences])
        batches = list(
            batches_by_size(sizes, _BATCH_SIZE // (_SLOWER if is_slow else 1), self.model.most_rows)
        )
        ask = functools.partial(_predictions, self.model.job(), "faulty" in self.model.outputs)
        predictions: dict[int, rankings.Prediction] = {}
        progress = tqdm(total=len(sentences), unit="sentence", delay=5, disable=None, leave=False)
        with senders() as pool, progress:
            answers = pool.map(ask, ([sentences[row] for row in rows] for rows in batches))
            for rows, answer in zip(batches, answers, strict=True):
                predictions.update(zip(rows, answer, strict=True))
                progress.update(len(rows))
        return [predictions[row] for row in range(len(sentences))]


def _predictions(
    predict: Predict, takes_checks: bool, sentences: Sequence[trails.Sentence]
) -> list[rankings.Prediction]:
    checked = list(map(rules.checked, sentences))
    if takes_checks:
        answer = predict("checked", rules.as_checked_tensors(checked))
    else:
        answer = predict("serving_default", trails.as_tensors(sentences))
    return [
        _prediction({name: values[row] for name, values in answer.items()}, one)
        for row, one in enumerate(checked)
    ]


def _prediction(answer: Arrays, checked: rules.Checked) -> rankings.Prediction:
    size = len(checked.sentence)
    return rankings.Prediction(
        score=answer["score"][:size],
        wins=answer["wins"][:size],
        rank=answer["rank"][:size],
        preference=answer["preference"][:size, :size],
        faulty=answer.get("faulty", np.zeros(size))[:size] != 0,
        reason=[failed or _major_error(answer, i) for i, failed in enumerate(checked.failed)],
    )


def _major_error(answer: Arrays, version: int) -> str:
    for name, words in (("major_error", "likely wrong"), ("omission", "likely left out")):
        if name in answer and (span := answer[name][version].decode()):
            return f"{words}: {span if len(span) <= _LONGEST_QUOTE else span[:_LONGEST_QUOTE] + '…'}"
    return ""
