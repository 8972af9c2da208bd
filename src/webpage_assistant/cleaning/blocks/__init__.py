"""The visible text, cut into the units that are scored and written."""
