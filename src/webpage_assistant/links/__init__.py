"""Finds the links in a message and turns them into addresses."""
