"""Puts corrected texts back into localisation files."""
