"""Lists, counts and capitals for the sentences that Marchland writes."""

from collections.abc import Sequence


def listed(words: Sequence[str], joint: str = "and") -> str:
    """For example, "Paris, Brest and Picardy"."""
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if len(words) > 1 else "".join(words)


def first_few(words: Sequence[str], most: int, between: str = ", ") -> str:
    """For example, "Paris, Brest and 5 more"."""
    return between.join(words[:most]) + (f" and {len(words) - most} more" if len(words) > most else "")


def counted(number: int, noun: str) -> str:
    """For example, "1 unit" or "1,200 games"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters as they are."""
    return text[:1].upper() + text[1:]


def sentence(text: str) -> str:
    return f"{capitalised(text)}."
