"""Following a live event: its sources, what is about it, and what is urgent."""
