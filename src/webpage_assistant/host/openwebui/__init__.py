"""Speaks to Open WebUI: its insides, its messages, its models and tools, and its citations."""
