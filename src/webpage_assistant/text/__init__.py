"""What several steps need to know about text: encodings, invisible characters, scripts and code fences."""
