"""XLM-RoBERTa's tokenizer, through the ops of TF Text."""

from pathlib import Path

import tensorflow as tf

from models.pretrained_tagger.pieces import PieceCutter

# XLM-RoBERTa's ids are SentencePiece's plus one, but for its own special pieces.
START, END, UNKNOWN = 0, 2, 3
_FILE = "sentencepiece.model"


class SentencePieceCutter(PieceCutter):
    unit = "BYTE"

    def set_model(self, proto: bytes) -> None:
        self.proto = proto
        import tensorflow_text  # Some platforms lack it, and the other models do without.

        self.tokenizer = tensorflow_text.SentencepieceTokenizer(proto)

    def save_assets(self, folder: str) -> None:
        Path(folder, _FILE).write_bytes(self.proto)

    def load_assets(self, folder: str) -> None:
        self.set_model(Path(folder, _FILE).read_bytes())

    def tokenize(self, texts: tf.Tensor) -> tuple[tf.RaggedTensor, tf.Tensor]:
        ids, _, ends = self.tokenizer.tokenize_with_offsets(texts)
        return ids.with_values(tf.where(ids.values == 0, UNKNOWN, ids.values + 1)), tf.cast(
            ends.values, tf.int32
        )

    def specials(self) -> tuple[tf.Tensor, tf.Tensor]:
        return tf.constant(START), tf.constant(END)
