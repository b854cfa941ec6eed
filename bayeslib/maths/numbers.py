"""Reading numbers as people mean them, and comparing them without rounding."""

import math
import re
import sys
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Any

import mpmath
import sympy as sp
from sympy.core.evalf import PrecisionExhausted

from bayeslib.language import _, listing

DECIMAL_DIGITS = 12
SMALL_DENOMINATOR = 10**6
ROUNDING_ERROR = 4 * sys.float_info.epsilon
SUM_TOLERANCE = 1e-9
TIE_TOLERANCE = 1e-12
LONGEST_TEXT = 1000

# Not NFKC, which would turn 10² into 102.
_PLAIN_SIGNS = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("−–。⁄", "--./")
_DECIMAL = r"[-+]?\s*(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,4})?"
_NUMBER = re.compile(rf"({_DECIMAL})\s*(?:/\s*({_DECIMAL}))?\s*(%?)")


def exact(value: Any, what: str = "") -> sp.Expr:
    """A number, a number in text, or a SymPy expression, as the SymPy value that its writer meant.

    `what` names the value in an error.

    >>> [exact(tenth) for tenth in (0.1, "10%", "1/10", 1 - 0.9)]
    [1/10, 1/10, 1/10, 1/10]
    """
    number = _read(value)
    if number is None:
        raise ValueError(
            _('{what} is {value!r:.60}, which is not a number. Write it like 0.25, "1/4" or "25%".').format(
                what=what or _("The value"), value=value
            )
        )
    if not number.is_Rational and (number.has(sp.nan, sp.oo, -sp.oo, sp.zoo) or number.is_real is False):
        raise ValueError(
            _("{what} is {value}. Give a finite real number.").format(
                what=what or _("The value"), value=value
            )
        )
    return number


def _read(value: Any) -> sp.Expr | None:
    if isinstance(value, sp.Expr) and not value.is_Matrix:
        return value if value.is_Rational else with_floats_read(value)
    if isinstance(value, Rational):
        return sp.Rational(int(value.numerator), int(value.denominator))
    if isinstance(value, Real):
        return _read_float(value)
    if isinstance(value, str | Decimal):
        return _read_text(str(value))
    if getattr(value, "shape", None) == ():
        return _read(value.item())
    return None


def with_floats_read(expression: sp.Expr) -> sp.Expr:
    return expression.xreplace({number: _read_float(number) for number in expression.atoms(sp.Float)})


def _read_float(value: Any) -> sp.Expr:
    """A float that prints briefly is that decimal; a longer one may be a small fraction, rounded."""
    near = float(value)
    if not math.isfinite(near) or (value and abs(near) < sys.float_info.min):
        return sp.Float(value)
    printed = Decimal(repr(near) if isinstance(value, sp.Float) else str(value))
    if len(printed.normalize().as_tuple().digits) <= DECIMAL_DIGITS or near.is_integer():
        return sp.Rational(*printed.as_integer_ratio())
    # The error is measured against 1 as well, since 1 - 0.9999 inherits the rounding error of 0.9999.
    scale = max(1.0, abs(near))
    fraction = Fraction(near).limit_denominator(max(1, int(SMALL_DENOMINATOR / scale)))
    if fraction and abs(fraction - Fraction(near)) <= ROUNDING_ERROR * scale:
        return sp.Rational(fraction.numerator, fraction.denominator)
    return sp.Float(near)


def _read_text(text: str) -> sp.Expr | None:
    text = text.strip()
    if len(text) == 1 and unicodedata.name(text, "").startswith("VULGAR"):
        text = unicodedata.normalize("NFKC", text)
    match = _NUMBER.fullmatch(text.translate(_PLAIN_SIGNS)) if len(text) <= LONGEST_TEXT else None
    if not match:
        return None
    top, bottom = (
        sp.Rational(*Decimal("".join(part.split())).as_integer_ratio())
        for part in (match[1], match[2] or "1")
    )
    return top / bottom / (100 if match[3] else 1)


def non_negative(value: Any, what: str) -> sp.Expr:
    number = exact(value, what)
    if sign(number) == -1:
        raise ValueError(_("{what} is {value}, but it cannot be negative.").format(what=what, value=value))
    return number


def symbols_error(values: Iterable[sp.Expr]) -> ValueError:
    symbols = sorted({str(symbol) for value in values for symbol in value.free_symbols})
    return ValueError(_("This needs numbers in place of {symbols}.").format(symbols=listing(symbols)))


def excess_over_one(probabilities: Iterable[sp.Expr]) -> sp.Expr:
    """How far a sum misses 1: zero if only by rounding error, or if that depends on symbols."""
    excess = sp.Add(*probabilities) - 1
    if excess.free_symbols:
        excess = sp.cancel(excess)
    return excess if excess.is_number and abs(excess.evalf(chop=True)) > SUM_TOLERANCE else sp.S.Zero


def _factored(value: sp.Expr) -> sp.Expr:
    # SymPy would factor exp(1001x/3) as a polynomial of degree 1001.
    return sp.factor_terms(value) if value.has(sp.exp, sp.erfc) else sp.factor(value)


def has_floats(value: sp.Expr) -> bool:
    # Asking is_Float first avoids SymPy's cache, in which all decimals too small for a float collide.
    return value.is_Float or value.has(sp.Float)


def sign(value: sp.Expr) -> int | None:
    """-1, 0 or 1, or None if it depends on the values of symbols."""
    if value.is_Rational:
        return (value.p > 0) - (value.p < 0)
    if value.is_Float:
        return (value.num > 0) - (value.num < 0)
    if value.free_symbols:
        value = _factored(value)
        return 0 if value.is_zero else 1 if value.is_positive else -1 if value.is_negative else None
    try:
        near = value.evalf(5, strict=True)
    except PrecisionExhausted:  # a hundred digits cancelled, as in ln 4 - 2 ln 2
        return 0
    return 1 if near.is_extended_positive else -1 if near.is_extended_negative else 0


def compare(first: sp.Expr, second: sp.Expr) -> int | None:
    """The sign of first − second. Decimals that differ only by rounding error are equal."""
    pair = first, second
    if any(map(has_floats, pair)) and all(value.is_number for value in pair):
        # mpmath's numbers, like SymPy's, never underflow, and they are far quicker.
        a, b = (mpmath.mpf(value if value.is_Float else value.evalf()) for value in pair)
        return 0 if a == b or abs(a - b) < TIE_TOLERANCE * abs(a) else 1 if a > b else -1
    return sign(first - second)


def settled(value: sp.Expr) -> sp.Expr:
    """The value in its plainest form: one decimal if any part is inexact, one fraction if it has symbols."""
    if value.is_Rational:
        return value
    if value.free_symbols:
        return _factored(value)
    if has_floats(value):
        return value.evalf()
    has_only_surds = not value.has(sp.Function, sp.NumberSymbol) and len(value.atoms(sp.Pow)) < 6
    return sp.expand(sp.radsimp(sp.expand(value))) if has_only_surds else value


def settled_number(value: sp.Expr) -> sp.Expr:
    """A number in its plainest form. A formula in symbols is left as it was built."""
    return value if value.free_symbols else settled(value)


def log_of(value: sp.Expr) -> float:
    """The logarithm of a probability as a float, even if the probability is too small for one."""
    if not value.is_Rational:
        return float(sp.log(value.evalf())) if value else -math.inf
    return math.log(value.p) - math.log(value.q) if value.p else -math.inf
