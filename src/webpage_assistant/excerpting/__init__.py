"""Chooses what of a page fits its limit."""
