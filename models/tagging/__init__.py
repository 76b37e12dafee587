"""What both taggers share: the cost-sensitive head, the tag history and the outputs."""
