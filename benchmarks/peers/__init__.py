"""Starts the tools that Tocsin is timed against, each from a virtual environment of its own."""
