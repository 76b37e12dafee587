"""The tagger on a pretrained encoder."""

from models.pretrained_tagger.decisions import MAJOR_ERROR
from models.pretrained_tagger.model import PretrainedTagger
from models.pretrained_tagger.version_1 import PretrainedTagger as Version1Tagger

__all__ = ["MAJOR_ERROR", "PretrainedTagger", "Version1Tagger"]
