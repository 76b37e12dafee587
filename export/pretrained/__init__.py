"""Pretrained encoders, the adapters that are trained on them, and the presets made of both."""
