"""Keras layers and models, text features included."""

import os

# The layers are written in TensorFlow ops, whatever backend the user's Keras settings name.
os.environ["KERAS_BACKEND"] = "tensorflow"
