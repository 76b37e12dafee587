"""From a Keras model to a served version: signatures, SavedModels, validation and pushing."""
