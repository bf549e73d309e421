"""Models that learn from the labels, and the choice of what to label next."""
