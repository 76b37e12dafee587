"""What only the presets learn from: public corpora, and generated errors."""
