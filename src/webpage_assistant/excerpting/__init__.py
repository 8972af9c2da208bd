"""Step 4: choose what of a page fits its limit."""
