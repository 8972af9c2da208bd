"""From HTML to flat arrays, and what the page says about itself."""
