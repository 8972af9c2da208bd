"""Step 1: find the links in a message and turn them into addresses."""
