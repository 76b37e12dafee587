"""What serves tagging: reading a CORPUS, its labels, metrics and routing."""
