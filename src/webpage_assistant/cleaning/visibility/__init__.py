"""What a reader can see or open."""
