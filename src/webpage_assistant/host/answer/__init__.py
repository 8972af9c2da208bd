"""The way of the answer to the user: one pipeline for its text, and an adapter for each wire format."""
