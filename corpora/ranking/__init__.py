"""What serves ranking: trails, votes, judgements, metrics and the simulated crowd."""
