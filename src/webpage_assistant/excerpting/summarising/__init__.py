"""Makes an overview of a whole page out of its own sentences."""
