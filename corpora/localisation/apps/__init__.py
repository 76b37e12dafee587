"""The formats in which apps keep their strings. All but Xcode's catalogues have a file for each language."""
