"""Finding a template's blanks in a learner's file.

Nothing here calls Python's parser: it rejects the broken files that most need a diagnosis, and
a hostile file can exhaust it.
"""
