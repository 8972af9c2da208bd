"""Judges each address, then downloads it."""
