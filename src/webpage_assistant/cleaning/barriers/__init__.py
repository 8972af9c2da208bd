"""What a site shows in place of a page, or of a part of it."""
