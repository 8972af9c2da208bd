"""From chances to the blocks that are kept."""
