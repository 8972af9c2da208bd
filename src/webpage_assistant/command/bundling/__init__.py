"""Writes the package into plugin files."""
