"""The visible text that was not taken for main text."""
