"""The tagger on a pretrained encoder."""

from models.pretrained_tagger.model import PretrainedTagger
from models.pretrained_tagger.version_1 import PretrainedTagger as Version1Tagger

__all__ = ["PretrainedTagger", "Version1Tagger"]
