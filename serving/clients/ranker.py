"""The ranker's client: sentences in, rankings out."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from corpora.batching import batches_by_size
from corpora.ranking import rankings, trails
from serving.clients.base import Client, senders
from serving.runners.runner import Arrays

# Bounds both the characters of a request and the cells of its preference matrices.
_BATCH_SIZE = 160_000


class RankerClient(Client):
    """Orders the versions of sentences.

    Example:

    ```python
    frame = pd.DataFrame({"sentence_id": 1, "source": "Log out", "text": ["Abmelden", "Anmelden"]})
    postedit.load("crowd").rank(frame)["predicted_rank"]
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
        sizes = np.array([max(len(s) ** 2, len(s.source) + sum(map(len, s.text))) for s in sentences])
        batches = list(batches_by_size(sizes, _BATCH_SIZE, self.model.most_rows))
        predict = self.model.job()

        def ask(rows: np.ndarray) -> Arrays:
            return predict("serving_default", trails.as_tensors([sentences[row] for row in rows]))

        with senders() as pool:
            answers = list(pool.map(ask, batches))
        predictions = {}
        for rows, answer in zip(batches, answers, strict=True):
            for i, row in enumerate(rows):
                size = len(sentences[row])
                score, wins, rank = (answer[name][i, :size] for name in ("score", "wins", "rank"))
                predictions[row] = rankings.Prediction(
                    score, wins, rank, answer["preference"][i, :size, :size]
                )
        return [predictions[row] for row in range(len(sentences))]
