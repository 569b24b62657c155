"""The ids and titles that jDip can tell apart, from its order parser and its list of variants."""

import re

from marchland.board import BuildSites
from marchland.exporters.jdip.svg_definitions import ARROWHEAD
from marchland.exporters.left_out import NEUTRAL_UNITS
from marchland.exporters.reduced_map import COMPASS, Restrictions
from marchland.importers.jdip import TITLE_SUFFIX
from marchland.mapmodel.model import Map

FILE_ENDINGS = ("Variant.zip", "Variants.zip", "Variant.jar", "Variants.jar")
"""jDip looks at no other file."""
_WORD = re.compile(r"[A-Z]\w*")
_ORDER_WORD = re.compile(
    r"[NSEWX]C|MV|THE|IN|AN|OF|ON|TO|INTO|ATTACKS?|[AFWBRDM]"
    r"|.*(FLEET|ARMY|WING|WAIVE|MOVE|RETREAT|SUPPORT|HOLD|STAND|CONVOY|TRANSPORT|DISBAND|BUILD).*"
)
"""A coast, a word that the parser drops, a unit, an order, or an order's word anywhere inside another."""
_TAKEN_TITLE = re.compile(
    r"standard( \[no units]| \([56] players\))?|(crowded[ _]?)?(1898|milan)|crowded|britain|fleet[ _]?rome"
    r"|shift[-_]?(left|right|around)|modern( \(with wings\)|[ _]shift)?|ancient mediterranean|ancientmed"
    r"|pure|chaos( \(dpjudge\))?|imperium|renaissance|1900|octarine|loeb9|root ?z|youngstown|asia"
    r"|aberration([ _]?v)?|hundred(3[12]|3 v[12] \[h3[12]])?|h3[12]|sail[ _]?ho(!| ?2|!?[ _]crowded)?"
    r"|(datc|test)_\w+",
    re.IGNORECASE,
)
"""The names and aliases of the variants that come with jDip."""


def restrictions(map: Map) -> Restrictions:
    # The parser deletes a power's name or adjective from the start of any word of an order.
    spellings = (text for power in map.setup.powers for text in (power.id, power.name, power.adjective))
    powers = tuple(text.upper().replace(" ", "_") for text in spellings if len(text) > 1)
    return Restrictions(
        is_province=lambda id: (
            _WORD.fullmatch(id)
            and id != ARROWHEAD.upper()
            and not _ORDER_WORD.fullmatch(id)
            and not id.startswith(powers)
        ),
        is_coast=lambda name: name in COMPASS,
        is_power=lambda id: _WORD.fullmatch(id) and len(id) > 1,
        one_way_links=True,
        rules=(BuildSites.OWNED_IF_HOME, NEUTRAL_UNITS, "winter_start"),
    )


def free_title(title: str) -> str:
    """jDip refuses a second variant of the same name and version, and a higher version hides the first."""
    return title + TITLE_SUFFIX if _TAKEN_TITLE.fullmatch(title) else title
