"""From a file to a result: which blank is wrong, why, and what the file is worth."""
