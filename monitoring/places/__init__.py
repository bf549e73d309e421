"""Posts counted by place and class, and their export. `annotation.places` finds the places."""
