"""Variable elimination, for what a junction tree does not answer: the likeliest states, and expected payoffs."""
