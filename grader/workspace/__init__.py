"""A learner's folder: their files, their course and their progress."""
