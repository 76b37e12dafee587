"""What answers `predict(signature, inputs)`: a SavedModel in this process, or a server."""
