import collections

import postedit
from serving.clients import tagger as client


def test_a_pair_is_sent_once_while_it_is_remembered(runs, monkeypatch):
    tagger, sent = postedit.load(runs("tagger")), collections.Counter()
    predict = tagger.model.predict

    def counting(signature, inputs):
        sent.update(inputs["translation"])
        return predict(signature, inputs)

    monkeypatch.setattr(tagger.model, "predict", counting)
    monkeypatch.setattr(client, "_WINDOW", 4)
    translations = [f"Seite {number}" for number in range(10)] * 3
    records = tagger.tag(["Page"] * 30, translations)
    assert [" ".join(record["words"]) for record in records] == translations
    assert set(sent.values()) == {1}

    sent.clear()
    monkeypatch.setattr(client, "_REMEMBERED_BATCHES", 1)
    assert [record["tags"] for record in tagger.tag(["Page"] * 30, translations)] == [
        r["tags"] for r in records
    ]
    assert set(sent.values()) == {3}
