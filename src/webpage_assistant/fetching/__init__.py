"""Step 2: judge each address, then download it."""
