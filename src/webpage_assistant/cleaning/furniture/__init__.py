"""What a page itself marks as no part of its content."""
