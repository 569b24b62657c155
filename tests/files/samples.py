"""One small, clean file of each kind that Marchland reads, with accents in its names."""

import io
import json
from functools import cache

from PIL import Image, ImageDraw

from marchland.formats import game, native
from marchland.mapmodel import edits
from tests.maps_by_hand import at, sketch

ORDERS = "Rød:\nA Zürich - Köln\nF nor S A Zürich – Köln\n\nBlue:\nA BLU - INN\n"
DRAWING = """\
<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" viewBox="0 0 300 200">
<style>.sea { fill: #a0c8e8 }</style>
<defs><circle id="dot" r="3"/></defs>
<g id="provinces" fill="#f0e0c0" stroke="black">
<rect id="wes" class="sea" x="0" y="100" width="150" height="100"/>
<polygon id="eas" class="sea" points="150,100 300,100 300,200 150,200"/>
<path id="ash" d="M0 0H100C100 30 100 60 100 100L0 100Z"/>
<rect id="elm" width="100" height="100" transform="translate(100 0)"/>
<path id="oak" d="m200 0h100v100h-100z"/>
</g>
<g id="supply-centers"><use xlink:href="#dot" x="50" y="70"/></g>
<g id="names" font-size="8" text-anchor="middle">
<text x="50" y="50">Zürich</text><text x="150" y="50">Köln</text><text x="250" y="50">Œuf</text>
</g>
</svg>
"""
LINES = """\
<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 300 200">
<g id="borders" fill="none" stroke="black">
<path d="M100 1 95 50 100 99"/><polyline points="100 101 108 150 100 202"/>
<line x1="101" y1="100" x2="299" y2="100"/><path d="M200 -2V99"/>
</g>
<text x="30" y="100">Grey Sea</text><text x="130" y="50">Zürich</text>
<text x="230" y="50">Köln</text><text x="200" y="150">Elm</text>
</svg>
"""
DOT_MAP = """\
# Three lands and two seas.
BEGIN SPRING 1066 MOVEMENT
VICTORY 2
NORTH (NORTHERN) ASH
F ASH
UNOWNED OAK
Zürich = ash zurich
Köln = elm
COAST ASH ABUTS ELM WES
COAST ELM ABUTS ASH OAK WES EAS
COAST OAK ABUTS ELM EAS
WATER WES ABUTS ASH ELM EAS
WATER EAS ABUTS WES ELM OAK
"""
VARIANTS = """\
<?xml version="1.0" encoding="UTF-8"?>
<VARIANTS><MAP_DEFINITION id="m" URI="woods.svg"/>
<VARIANT name="Forêt"><DESCRIPTION><![CDATA[<p>Three lands.</p>]]></DESCRIPTION>
<MAP adjacencyURI="links.xml"><MAP_GRAPHIC ref="m"/></MAP>
<POWER name="Rød" adjective="Ruddy"/><STARTINGTIME turn="Spring, 1900, Movement"/>
<VICTORYCONDITIONS><WINNING_SUPPLY_CENTERS value="2"/></VICTORYCONDITIONS>
<SUPPLYCENTER province="ash" homepower="rød" owner="rød"/><SUPPLYCENTER province="oak"/>
<INITIALSTATE province="ash" power="rød" unit="fleet"/>
</VARIANT></VARIANTS>
"""
ADJACENCY = """\
<?xml version="1.0" encoding="UTF-8"?>
<PROVINCES>
<PROVINCE shortname="ash" fullname="Zürich"><UNIQUENAME name="zur"/>
<ADJACENCY type="mv" refs="elm"/><ADJACENCY type="xc" refs="elm wes"/></PROVINCE>
<PROVINCE shortname="elm" fullname="Köln">
<ADJACENCY type="mv" refs="ash oak"/><ADJACENCY type="xc" refs="ash oak wes eas"/></PROVINCE>
<PROVINCE shortname="oak" fullname="Oak">
<ADJACENCY type="mv" refs="elm"/><ADJACENCY type="xc" refs="elm eas"/></PROVINCE>
<PROVINCE shortname="wes" fullname="West"><ADJACENCY type="xc" refs="ash elm eas"/></PROVINCE>
<PROVINCE shortname="eas" fullname="East"><ADJACENCY type="xc" refs="wes elm oak"/></PROVINCE>
</PROVINCES>
"""
VARIANT_FILES = {"woods.map": DOT_MAP, "variants.xml": VARIANTS, "links.xml": ADJACENCY, "woods.svg": DRAWING}
CASE = {
    "id": "Café",
    "phase": "S1901M",
    "units": {"FRANCE": ["A PAR", "F BRE"], "GERMANY": ["A MUN"]},
    "steps": [
        {
            "orders": {"FRANCE": ["A Paris – Bourgogne", "F BRE - MAO"], "GERMANY": ["A München - BUR"]},
            "expect": {"units": {"FRANCE": ["A PAR", "F MAO"], "GERMANY": ["A MUN"]}},
        }
    ],
}
CASES = f"{json.dumps(CASE, ensure_ascii=False)}\n" * 2


def named(first="Zürich", second="Köln", power="Rød", title="Forêt"):
    """A playable map. Its first power has an army in `first`, beside `second`."""
    map = sketch("""
        nor nor nor nor HIL HIL
        RED RED MID BLU BLU INN
        RED sou sou sou DAL DAL
    """)
    map = edits.add_power(edits.add_power(edits.set_setup(map, title=title), power), "Blue")
    red, blue = (each.id for each in map.setup.powers)
    map = edits.set_properties(edits.set_properties(map, ["RED"], name=first), ["MID"], name=second)
    map = edits.set_properties(edits.set_properties(map, ["RED", "HIL"], home=red), ["BLU"], home=blue)
    for id, owner, kind in (("RED", red, "A"), ("NOR", red, "F"), ("BLU", blue, "A")):
        map = edits.set_unit(map, id, owner, kind)
    return edits.add_arrow(
        edits.set_properties(map, ["MID"], supply_centre=True), [at(0.5, 2.5), at(4.5, 2.7)]
    )


@cache
def map_text():
    return native.dumps(named()).decode()


@cache
def game_text():
    session = game.new(named(), seed=1)
    session.paste("Blue:\nA BLU - MID\nRød:\nA RED - MID")
    session.resolve()
    return game.dumps(session).decode()


def geojson():
    """Two rows of two squares, in metres."""
    features = []
    for n, name in enumerate(("Zürich", "Köln", "Elm", "Oak")):
        x, y = 500_000 + 9000 * (n % 2) + 4500 * (n // 2), 6_000_000 + 9000 * (n // 2)
        ring = [[x, y], [x + 9000, y], [x + 9000, y + 9000], [x, y + 9000], [x, y]]
        geometry = {"type": "Polygon", "coordinates": [ring]}
        features.append({"type": "Feature", "properties": {"name": name}, "geometry": geometry})
    return json.dumps({"type": "FeatureCollection", "features": features}, ensure_ascii=False, indent=1)


def picture(format="PNG"):
    image = Image.new("RGB", (300, 200), "#a0c8e8")
    for left in (0, 100, 200):
        ImageDraw.Draw(image).rectangle((left, 0, left + 100, 100), "#f0e0c0", "black", 2)
    image.save(file := io.BytesIO(), format)
    return file.getvalue()
