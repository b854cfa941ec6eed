"""Likelihoods beyond tables: normals, formulas, and the distributions of SymPy and SciPy."""
