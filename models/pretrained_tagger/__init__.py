"""The tagger on a pretrained encoder."""

from models.pretrained_tagger.model import PretrainedTagger

__all__ = ["PretrainedTagger"]
