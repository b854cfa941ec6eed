"""Whole decision rules, and the criteria that choose them."""
