"""Text that a page carries as data, for its scripts to show."""
