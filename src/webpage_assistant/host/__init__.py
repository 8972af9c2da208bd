"""Step 6: everything that knows Open WebUI: the turn, its citations, the Pipe and the Filter."""
