"""What `postedit check` does: find the files, find their faults, and pass over those that were accepted."""
