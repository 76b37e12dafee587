"""The whole path in a minute or two: train, export, serve, query."""

import itertools
import re
from pathlib import Path

import pandas as pd

from configs import ranker, tagger
from configs.errors import UserError
from corpora.ranking import rankings, trails
from corpora.ranking.simulation import Crowd, simulate
from corpora.segments import Corpus, Segment
from corpora.splits import held_out
from corpora.tagging.reading import EXAMPLE, read_corpus
from postedit import views
from serving import locations, opening
from serving.clients.ranker import RankerClient
from serving.clients.tagger import TaggerClient
from serving.embedded import model_config
from serving.embedded.server import Server
from serving.presets.card import read_sizes
from trainers.ranker.training import train_ranker
from trainers.tagger_training import train_tagger

_SHOWN_SEGMENTS, _SHOWN_SENTENCES = 8, 2
# Model-written: a right translation, a wrong word, a wrong number, a lost half and a copied source.
_PLAIN_ERRORS = [
    ("The museum opens at nine in the morning.", "Das Museum öffnet um neun Uhr morgens."),
    ("The dog slept under the kitchen table.", "Der Hund schlief unter der Brücke."),
    ("The invoice must be paid within 30 days.", "La facture doit être payée dans les 80 jours."),
    ("Close the window and restart the computer.", "Cierre la ventana."),
    ("Your changes could not be saved.", "Your changes could not be saved."),
]
# Model-written: a word in the wrong sense, its mend, a careless edit and a broken placeholder.
_HISTORY = {
    "sentence_id": 1,
    "source": "Do not delete the table %s.",
    "text": [
        "Löschen Sie den Tisch %s nicht.",
        "Löschen Sie die Tabelle %s nicht.",
        "Löschen Sie die Tabelle %s.",
        "Löschen Sie die Tabelle nicht.",
    ],
}


def corpora(data: str | None) -> tuple[Corpus, Corpus]:
    """Returns a corpus to train on, and one that the models will not have seen."""
    if data and re.fullmatch(r"mlqe-pe/[^/]+", data):
        return read_corpus(f"{data}/train"), read_corpus(f"{data}/dev")
    corpus = read_corpus(data or EXAMPLE)
    hidden = held_out(corpus.sources or [""], 0.15, seed=0)
    train, unseen = (corpus.having(itertools.compress(corpus.segments, rows)) for rows in (~hidden, hidden))
    return train, unseen


def show_preset() -> None:
    """Without a network, the rest of the demo still runs."""
    name = locations.DEFAULT_TAGGER
    sizes = read_sizes(locations.stored(name))
    views.heading(
        f"The {name} preset needs no training. Its first use downloads {sizes.download_gb} GB from the "
        f"Hugging Face hub, and builds {sizes.build_gb} GB in your cache folder; --nopreset leaves it out."
    )
    segments = [Segment(str(number), *texts) for number, texts in enumerate(_PLAIN_ERRORS, start=1)]
    try:
        with opening.load(name, TaggerClient) as client:
            views.show_tags(client.review(segments, tokenized=False))
        views.heading(f"The {locations.DEFAULT_RANKER} preset orders four edits, each of the one before")
        history = trails.from_frame(pd.DataFrame(_HISTORY))
        with opening.load(locations.DEFAULT_RANKER, RankerClient) as ranking:
            _show_rankings(ranking, history)
    except UserError as error:
        views.heading(f"Going on without it: {error}")


def play(train: Corpus, dev: Corpus, folder: Path) -> None:
    crowd = trails.from_frame(simulate(train, Crowd(ranked_share=1.0)))
    origin = "a small model-written corpus" if train.name == str(EXAMPLE) else train.name
    views.heading(f"Training the tagger on {origin}")
    scores = train_tagger([train], [dev], tagger.NAMED["default"], folder / "tagger")["dev"]
    views.heading("Training a small ranker, which compares no meanings, on a simulated crowd")
    scores |= train_ranker(crowd, None, ranker.NAMED["default"], folder / "ranker")["dev"]
    with Server(
        [model_config.model_entry(name, folder / name / "export") for name in ("tagger", "ranker")]
    ) as server:
        views.heading(f"Tags from grpc://{server.address}/tagger (dev F1-MULT {scores['f1_mult']:.2f})")
        with opening.load(f"grpc://{server.address}/tagger", TaggerClient) as client:
            views.show_tags(client.review(dev.segments[:_SHOWN_SEGMENTS], dev.tokenized))
        views.heading(
            f"Rankings from grpc://{server.address}/ranker (simulated dev accuracy {scores['accuracy']:.2f})"
        )
        with opening.load(f"grpc://{server.address}/ranker", RankerClient) as ranking:
            # A translation that needed no editing would give a ranking of duplicates.
            flawed = dev.having(
                [s for s in dev.segments if s.post_edit not in (None, s.translation)] or dev.segments
            )
            fresh = trails.from_frame(simulate(flawed, Crowd(_SHOWN_SENTENCES, ranked_share=0.0)))
            _show_rankings(ranking, fresh)


def _show_rankings(client: RankerClient, read: trails.Trails) -> None:
    views.show_rankings(read.sentences, rankings.all_versions(read, client.predict(read.sentences)))
