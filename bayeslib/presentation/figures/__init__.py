"""The figures and explorers of the lessons, a module for each lesson."""
