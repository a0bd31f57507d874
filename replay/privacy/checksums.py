"""The check digits that tell card and account numbers from other numbers."""


def luhn_remainder(digits: str) -> int:
    """0 for a valid card number."""
    doubled = (sum(divmod(int(digit) * 2, 10)) for digit in digits[-2::-2])
    return (sum(map(int, digits[::-2])) + sum(doubled)) % 10


def iban_remainder(iban: str) -> int:
    """1 for a valid IBAN, written without spaces."""
    return int("".join(str(int(character, 36)) for character in iban[4:] + iban[:4])) % 97
