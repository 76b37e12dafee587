"""The web app of `postedit review`, and its store."""
