"""What `install` and `check` learn from a running Open WebUI, and do to it."""
