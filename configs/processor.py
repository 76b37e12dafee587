"""Whether a pretrained encoder can train in bfloat16, which halves the time where a processor has it."""

import os
import re
import sys
from pathlib import Path

from configs.tagger import TaggerConfig

_ONE_DNN = "TF_ENABLE_ONEDNN_OPTS"


def prepare(config: TaggerConfig) -> None:
    """Turns on oneDNN, whose kernels bfloat16 needs. Once TensorFlow is imported, it is too late."""
    if _suits(config) and "tensorflow" not in sys.modules:
        os.environ[_ONE_DNN] = "1"
        # Each thread that starts ops builds kernels of its own.
        os.environ.setdefault("TF_NUM_INTEROP_THREADS", "1")


def trains_in_bfloat16(config: TaggerConfig) -> bool:
    return _suits(config) and os.environ.get(_ONE_DNN) != "0"


def _suits(config: TaggerConfig) -> bool:
    features = Path("/proc/cpuinfo")
    wanted = config.encoder == "pretrained" and config.bfloat16 and features.exists()
    return wanted and bool(re.search(rb"\b(avx512|amx)_bf16\b", features.read_bytes()))
