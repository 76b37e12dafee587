"""The Beam pipeline behind `serving.beam`."""
