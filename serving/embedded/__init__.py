"""The server that stands in for TF Serving."""
