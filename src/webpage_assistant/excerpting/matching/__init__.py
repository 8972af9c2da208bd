"""Reads a request, and scores passages against it."""
