"""learn: a grader for fill-in-the-blank Python exercises. The public API is `grader.api`."""

__version__ = "0.1.0"
