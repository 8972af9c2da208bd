"""Keeps an answer or a source from making the reader's browser load anything."""
