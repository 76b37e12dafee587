"""The flags that both trainers take."""

import json
from collections.abc import Mapping
from typing import Any

from absl import flags

from configs import reading


def define(values: flags.FlagValues, configs: Mapping[str, object]) -> None:
    flags.DEFINE_string("out", None, "The RUN folder to write.", flag_values=values, required=True)
    flags.DEFINE_string("config", "default", f"{', '.join(configs)}, or a YAML file.", flag_values=values)
    flags.DEFINE_multi_string("set", [], "KEY=VALUE: changes one setting. Repeatable.", flag_values=values)
    flags.DEFINE_integer("seed", None, "Takes the place of the config's seed.", flag_values=values)
    flags.DEFINE_bool(
        "overwrite", False, "Replace a finished RUN, once the new one is complete.", flag_values=values
    )
    reading.define(values)


def report(out: str, metrics: Mapping[str, Any]) -> None:
    print(json.dumps({"run": out, "dev": metrics["dev"]}))
