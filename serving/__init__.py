"""Runs SavedModels, in process and over gRPC. Nothing here knows how a model is built."""
