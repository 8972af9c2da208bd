"""From the bytes of a web page to its main content as Markdown. Starts in `cleaner`."""
