import sympy as sp


def assert_exact(values, expected):
    """The values are closed forms that equal the expected ones, which are given as text."""
    values = list(values) if isinstance(values, list | tuple) else [values]
    wanted = [sp.sympify(text) for text in expected.split(";") if text]
    assert len(values) == len(wanted), values
    for value, target in zip(values, wanted, strict=True):
        assert not value.has(sp.Float) and abs(sp.N(value - target, 40)) < 1e-30, f"{value} != {target}"
