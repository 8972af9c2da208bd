"""Renders pages that are blank without JavaScript, in an isolated browser."""
