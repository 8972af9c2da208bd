"""What is known of a page: its author, dates and offer."""
