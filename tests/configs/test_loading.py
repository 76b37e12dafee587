import dataclasses

import pytest

from configs import loading, ranker, tagger
from configs.errors import UserError


@pytest.mark.parametrize(("named", "name"), [(m.NAMED, name) for m in (tagger, ranker) for name in m.NAMED])
def test_a_written_config_reads_back_whole(named, name, write):
    config = dataclasses.replace(named[name], seed=7)
    assert loading.resolve(named, write("config.yaml", loading.to_yaml(config))) == config


@pytest.mark.parametrize("file", ["", "encoder: pretrained"])
def test_a_chosen_encoder_brings_its_own_defaults(file, write):
    choice, settings = (write("c.yaml", file), []) if file else ("default", ["encoder=pretrained"])
    assert loading.resolve(tagger.NAMED, choice, settings) == tagger.NAMED["encoder"]
    assert loading.resolve(tagger.NAMED, choice, ["encoder_epochs=9", *settings]).encoder_epochs == 9
    assert loading.resolve(tagger.NAMED, "encoder", ["encoder=convolutional"]) == tagger.NAMED["default"]


def test_settings_and_seed_go_on_top_of_a_file(write):
    path = write("c.yaml", "\ufeffbeta: 0.3\r\nseed: 1\r\nencoder: None\r\n")
    config = loading.resolve(tagger.NAMED, path, ["head_learning_rate=1e-3", "ignore_case = True"], seed=5)
    changes = {"beta": 0.3, "seed": 5, "encoder": "none", "head_learning_rate": 0.001, "ignore_case": True}
    assert config == dataclasses.replace(tagger.NAMED["default"], **changes)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("betta=1", "unknown config key 'betta'. Did you mean 'beta'"),
        ("lora_rank=4", "lora_rank has no effect with encoder=convolutional"),
        ("beta", "KEY=VALUE"),
        ("beta=2", "from 0 to 1"),
        ("beta=nan", "from 0 to 1"),
        ("l2=inf", "at least 0"),
        ("iterations=1.5", "whole number"),
        ("loss=hinge", "one of zero_one"),
        ("ignore_case=maybe", "true or false"),
    ],
)
def test_a_bad_setting_is_named(setting, message):
    with pytest.raises(UserError, match=message):
        loading.resolve(tagger.NAMED, "default", [setting])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("beta: [", "not valid YAML"),
        ("- 1", "key: value"),
        ("encoder: none\nunits: 3", "units has no effect"),
        ("format_version: 3", "Upgrade postedit"),
    ],
)
def test_a_bad_file_is_named(text, message, write):
    with pytest.raises(UserError, match=f"c.yaml: .*{message}"):
        loading.resolve(tagger.NAMED, write("c.yaml", text))
