"""One client for each kind of model. It works alike on a local model and on one behind a server."""
