"""Homework: handouts, recorded answers and grading."""
