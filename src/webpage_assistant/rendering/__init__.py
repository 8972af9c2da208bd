"""Step 3, for pages that are blank without JavaScript: render them in an isolated browser."""
