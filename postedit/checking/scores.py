"""The tagger's verdicts, cached by model and text. The model is loaded only if a text is new."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from configs.errors import UserError
from corpora.segments import Segment, Span
from postedit.checking.score_cache import ScoreCache, Texts
from serving import locations

if TYPE_CHECKING:
    from serving.clients.tagger import TaggerClient

_SAVED_AT_ONCE = 256


class Verdict(NamedTuple):
    probability: float
    spans: tuple[Span, ...]


class Scorer:
    """With no `cache` folder, nothing is kept."""

    def __init__(self, model: str, cache: Path | None) -> None:
        self._model = model
        self._client: TaggerClient | None = None
        # A server may answer with any version, so nothing that it says is kept.
        self.cache = ScoreCache(None)
        if not locations.is_remote(model):
            self._model = str(locations.saved_model(model))
            if cache:
                self.cache = ScoreCache(cache / f"scores-{_fingerprint(model)}.sqlite")
        self.judged = 0

    def verdicts(self, pairs: Sequence[Texts], progress: bool = False) -> dict[Texts, Verdict]:
        wanted = list(dict.fromkeys(pairs))
        found = {texts: _verdict(*stored) for texts, stored in self.cache.read(wanted).items()}
        unsaved: dict[Texts, Verdict] = {}
        for texts, verdict in self._judge([texts for texts in wanted if texts not in found], progress):
            found[texts] = unsaved[texts] = verdict
            if len(unsaved) == _SAVED_AT_ONCE:
                self.cache.write(unsaved)
                unsaved.clear()
        self.cache.write(unsaved)
        return {texts: found[texts] for texts in wanted}

    def _judge(self, pairs: list[Texts], progress: bool) -> Iterator[tuple[Texts, Verdict]]:
        if not pairs:
            return
        import tqdm

        from serving import opening
        from serving.clients.tagger import TaggerClient

        client = self._client = self._client or opening.load(self._model, TaggerClient)
        if not client.finds_errors:
            raise UserError(
                f"{self._model}: does not find errors of meaning. Give a shipped tagger, or one tuned from "
                "it."
            )
        records = client.tag_segments((Segment("", *texts) for texts in pairs), tokenized=False)
        shown = tqdm.tqdm(
            records, total=len(pairs), unit="string", delay=2, disable=None if progress else True
        )
        for texts, record in zip(pairs, shown, strict=True):
            self.judged += 1
            yield texts, _verdict(record["error_probability"], record["spans"])


def _verdict(probability: float, spans: Sequence[Span]) -> Verdict:
    return Verdict(probability, tuple(spans))


def _fingerprint(model: str) -> str:
    """A SavedModel's index has a checksum of every weight. A preset's folder is named by its own."""
    path = locations.saved_model(model)
    precision = "-int8" if locations.runs_in_int8(path) else ""
    if (locations.stored(model) / locations.ADAPTER).exists():
        return locations.folder(model).name + precision
    digest = hashlib.sha256()
    for file in ("saved_model.pb", "variables/variables.index"):
        digest.update((path / file).read_bytes())
    return digest.hexdigest()[:24] + precision
