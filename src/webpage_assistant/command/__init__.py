"""The `webpage-assistant` command."""
