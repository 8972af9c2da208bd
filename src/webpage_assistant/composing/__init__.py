"""Step 5: word the prompt, the statuses and the notes, and keep page text from acting."""
