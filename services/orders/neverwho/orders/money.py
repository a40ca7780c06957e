"""Amounts as exact decimal strings."""

from decimal import ROUND_HALF_UP, Context, Decimal

# ISO 4217 minor units, where they are not two.
_PLACES = {
    **dict.fromkeys(("BIF", "CLP", "DJF", "GNF", "ISK", "JPY", "KMF", "KRW"), 0),
    **dict.fromkeys(("PYG", "RWF", "UGX", "VND", "VUV", "XAF", "XOF", "XPF"), 0),
    **dict.fromkeys(("BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND"), 3),
}
EXACT = Context(prec=80, rounding=ROUND_HALF_UP)


def parsed(text: str | None) -> Decimal | None:
    return Decimal(text) if text else None


def places_of(currency: str) -> int:
    return _PLACES.get(currency, 2)


def plain(number: Decimal | str | None, places: int = 0) -> str:
    """Every digit that matters and at least `places` decimals; empty for an unknown number."""
    if number is None:
        return ""
    if not isinstance(number, str) or number < "1":
        # Text that starts with a sign or a zero may be -0 or 007.
        number = f"{Decimal(number) or Decimal(0):f}"
    whole, _, fraction = number.partition(".")
    if fraction or places:
        fraction = fraction.rstrip("0").ljust(places, "0")
    return f"{whole}.{fraction}" if fraction else whole


def amount(number: Decimal | None, currency: str) -> str:
    return plain(number, places_of(currency))


def rounded(number: Decimal | None, currency: str) -> str:
    unit = Decimal(1).scaleb(-places_of(currency))
    return "" if number is None else amount(EXACT.quantize(number, unit), currency)
