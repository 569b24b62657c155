"""Small changes that keep a file's syntax, so that they reach what lies behind the parser."""

import copy
import json
import re

from lxml import etree

_NUMBERS = (0, -1, 1, 2, 7, 999, 2**24, 2**31, -(2**31), 2**63, 10**30, 0.5, -0.0, 1e-9, 1e-320, 1e11, 1e308)
_WORDS = (
    *("", " ", "/", "-", "A/B/C", "x" * 700, "9" * 5000, "²", "٣", "ß", "İ", "\u202e", "\u2028", "\ud800"),
    *(
        "<b>&",
        "=1+1",
        "%s{0}",
        "(",
        ")",
        "\\",
        "\n",
        "\x1b[0m",
        "😀",
        "nan",
        "inf",
        "1e999",
        "1/0",
        "GM",
        "..",
    ),
)
_VALUES = (None, True, [], {}, [[]], [None], [""], {"": 0})
_ATTRIBUTES = {
    "transform": ("scale(0)", "scale(1e9)", "scale(1e-9)", "rotate(45", "matrix(1 1 1 1 0 0)", "skewX(90)"),
    "style": (
        "display:none",
        "fill:none",
        "fill:url(#dot)",
        "font-size:0",
        "stroke-width:1e11",
        "fill:rgb(,)",
    ),
    "d": (
        "M0 0",
        "M0 0Z",
        "M0 0A0 0 0 1 1 9 9Z",
        "M0 0L99 99L99 0L0 99Z",
        "M1e11 0H-1e11V9Z",
        "zzM5 5h1e-9v9z",
    ),
    "viewBox": ("0 0 0 0", "0 0 1e-9 1e-9", "0 0 1e11 1", "-50 -50 1 1e5", "0 0 1e999 5"),
    "href": ("#provinces", "#dot", "#names", "#", "data:image/png;base64,AAAA"),
    "clip-path": ("url(#provinces)", "url(#dot)"),
    "width": ("100%", "0", "210mm", "-5"),
    "id": ("", "provinces", "ash", "ash-nc", "marchland-artwork-1"),
}
_TAGS = (
    "g",
    "use",
    "svg",
    "text",
    "tspan",
    "image",
    "symbol",
    "switch",
    "path",
    "circle",
    "clipPath",
    "style",
)
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_TOKEN = re.compile(r"\w+|\s+|.", re.DOTALL)


def words(text, random):
    """Drops, repeats, swaps or replaces a word, a number or a line."""
    if (numbers := list(_NUMBER.finditer(text))) and random.random() < 0.35:
        at = random.choice(numbers)
        near = float(at[0][:15]) + random.choice((-100, -1, 1, 50))
        return f"{text[: at.start()]}{random.choice((random.choice(_NUMBERS), int(near)))}{text[at.end() :]}"
    parts = (text.splitlines(keepends=True) if random.random() < 0.25 else _TOKEN.findall(text)) or [""]
    at, other = random.randrange(len(parts)), random.choice(parts)
    parts[at] = random.choice(
        ("", parts[at] * 2, parts[at].swapcase(), other, other, f"{parts[at]} {other}", random.choice(_WORDS))
    )
    return "".join(parts)


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])


def values(text, random):
    """Changes one value of a JSON document, mostly for another of its type."""
    places = list(_places(document := json.loads(text)))
    if not places:
        return words(text, random)
    (holder, key), (donor, donated) = random.choice(places), random.choice(places)
    old, roll = holder[key], random.random()
    if roll < 0.12:
        del holder[key]
    elif roll < 0.24 and isinstance(holder, list):
        holder.insert(key, copy.deepcopy(old))
    elif roll < 0.24:
        holder[donated if isinstance(donated, str) else words(key, random)] = holder.pop(key)
    elif roll < 0.32:
        holder[key] = copy.deepcopy(random.choice((*_VALUES, donor[donated])))
    elif roll < 0.6:
        holder[key] = copy.deepcopy(random.choice([h[k] for h, k in places if type(h[k]) is type(old)]))
    elif isinstance(old, bool):
        holder[key] = not old
    elif isinstance(old, int | float):
        holder[key] = random.choice((*_NUMBERS, old + 1, old - 1, -old))
    elif isinstance(old, str):
        holder[key] = words(old, random) if roll < 0.9 else random.choice(_WORDS)
    else:
        holder[key] = copy.deepcopy(random.choice(_VALUES))
    return json.dumps(document)


def elements(text, random):
    """Changes one element of an XML document. One that holds JSON, as a map's do, has that changed."""
    root = etree.fromstring(text.encode())
    everything = list(root.iter("{*}*"))
    element, other, roll = random.choice(everything), random.choice(everything), random.random()
    if (element.text or "").startswith(("{", "[")) and roll < 0.8:
        element.text = values(element.text, random)
    elif roll < 0.1 and element is not root:
        element.getparent().remove(element)
    elif roll < 0.22:
        random.choice((other, other.getparent() if other is not root else root)).append(
            copy.deepcopy(element)
        )
    elif roll < 0.28:
        element.tag = etree.QName(etree.QName(element).namespace, random.choice(_TAGS))
    elif roll < 0.48:
        name = random.choice(list(_ATTRIBUTES))
        element.set(name, random.choice(_ATTRIBUTES[name]))
    elif roll < 0.9 and element.attrib:
        name = random.choice(element.keys())
        if roll < 0.56:
            del element.attrib[name]
        else:
            element.set(
                name, other.get(name) if roll < 0.64 and other.get(name) else words(element.get(name), random)
            )
    else:
        element.text = words(element.text or "", random)
    return etree.tostring(root, encoding="unicode")


def noise(data, random):
    """Cuts the bytes short, or overwrites a few, most often near the start, where headers are."""
    at = random.randrange(max(1, min(len(data), random.choice((64, 512, len(data))))))
    if random.random() < 0.15:
        return data[:at]
    new = random.choice((random.randbytes(1), b"\0\0", b"\xff\xff\xff\x7f", random.randbytes(4)))
    return data[:at] + new + data[at + len(new) :]


def mutated(data, random):
    """One change of the kind that suits the file."""
    try:
        if random.random() < 0.95:
            text = data.decode()
            change = elements if text.startswith("<") else values if text.startswith("{") else words
            return change(text, random).encode()
    except (ValueError, etree.XMLSyntaxError, RecursionError):
        pass  # Earlier noise has broken the syntax, or the change cannot be written in it.
    return noise(data, random)
