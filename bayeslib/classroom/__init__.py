"""Homework: one handout with different numbers for each student, and grading that runs none of their code."""
