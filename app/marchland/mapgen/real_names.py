"""Shortening Natural Earth's names to what a player would say."""

import re
import unicodedata

_ADMINISTRATIVE_TITLE = re.compile(
    r" \(.*\)| (Autonomous |Economic |Administrative )?(Region|Province|Prefecture|Governorate|Oblast|Okrug"
    r"|Krai|District|County|Department|Municipality|Voivodeship|Division|Parish|Republic|paḷāta"
    r"|Regency|Canton|National Park)$"
    r"|^(The|(United |Autonomous )?Republic of|Province of|Emirate of|Canton of|Autonomous Region in) "
)
_SHORT_NAMES = {
    "Democratic Republic of the Congo": "Congo",
    "Republic of the Congo": "Middle Congo",
    "Central African Republic": "Central Africa",
    "Dominican Republic": "Santo Domingo",
    "Czech Republic": "Czechia",
    "United States of America": "United States",
    "United Arab Emirates": "Emirates",
    "Bosnia and Herzegovina": "Bosnia",
    "United Kingdom": "Britain",
    "S. Sudan": "South Sudan",
    "French Southern and Antarctic Lands": "Kerguelen",
    "Northeast Greenland National Park": "King Christian Land",
    "Magellan and the Chilean Antarctic": "Magallanes",
    "Newfoundland and Labrador": "Newfoundland",
    "Yorkshire and the Humber": "Yorkshire",
    "Northwest Territories": "Mackenzie",
    "Papua New Guinea": "New Guinea",
    "Republic of Serbia": "Serbia",
    "South Georgia and the Islands": "South Georgia",
    "Trinidad and Tobago": "Trinidad",
    "horn of Africa": "Horn of Africa",
    "Mainland Tasmania": "Tasmania",
    "Crimean Peninsula": "Crimea",
    "Korean Peninsula": "Korea",
    "Malay Peninsula": "Malaya",
    "Arabian Peninsula": "Arabia",
    "Indian subcontinent": "Indian Subcontinent",
    "Mainland Southeast Asia": "Indochina",
    "Washington, D.C.": "Washington",
    "Flemish": "Flanders",
    "Walloon": "Wallonia",
}
_ADJECTIVE = re.compile(r"(Bohemia|Moravia|Silesia|Pomerania|Masovia|Masuria|Kuyavia|carpathia)n\b")
"""What is left of a name such as Silesian Voivodeship."""
_COMPASS_WORDS = re.compile(
    r"((north|south|east|west)(ern)?|centr(al|e|o)|mid|far|upper|lower|nord|sud|est|ouest|border|coast"
    r"|capital|national|[- ])+",
    re.IGNORECASE,
)


def short_name(name: str) -> str:
    name = _SHORT_NAMES.get(name) or _ADMINISTRATIVE_TITLE.sub("", name)
    return name.title() if name.isupper() else name


def region_name(name: str, country: str) -> str:
    """The short name of a part of a country. One that is only a direction gets the country's name too."""
    name = _ADJECTIVE.sub(r"\1", short_name(name)).strip("- ")
    name = _SHORT_NAMES.get(name) or (name.title() if name[:1].islower() else name)
    return f"{name} {country}" if _COMPASS_WORDS.fullmatch(name) else "" if "?" in name else name


def plain_spelling(name: str) -> str:
    """A name without case, accents or punctuation, for comparing with what someone types."""
    letters = unicodedata.normalize("NFKD", short_name(name.strip())).casefold().removeprefix("the ")
    return "".join(filter(str.isalnum, letters))
