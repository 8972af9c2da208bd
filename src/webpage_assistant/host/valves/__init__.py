"""The plugins' settings, which Open WebUI calls valves, and the forms in which an admin sets them."""
