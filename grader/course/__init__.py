"""Courses: their model, and the one loader that reads the built-in course and any other."""
