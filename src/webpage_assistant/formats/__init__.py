"""Turns a downloaded body into a page: one reader for each kind of body."""
