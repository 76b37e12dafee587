"""What serves tagging: segments, their labels, metrics, routing, and public and generated corpora."""
