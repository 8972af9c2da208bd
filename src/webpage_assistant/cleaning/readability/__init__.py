"""Readability's scoring."""
