"""Results put into words: for a terminal, as JSON, and as the files that an instructor gets."""
