"""PDFs. pypdf opens the file; the text is placed here, as its `extract_text` runs many words together."""
