"""Runs fetching and cleaning for a list of links, under deadlines, with a cache."""
