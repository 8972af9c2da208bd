"""Everything that knows Open WebUI. The Pipe and the Filter are thin: both run one `Turn` for each answer."""
