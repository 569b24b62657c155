"""The invented continent of Dodecodonia, drawn with the editor's own operations. Places are on the page."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from shapely import MultiPolygon

from marchland.board import Power, Terrain
from marchland.mapmodel import edits
from marchland.mapmodel.build import blank
from marchland.mapmodel.decorations import Cartouche, Compass, Landscape, LandscapeKind, Text
from marchland.mapmodel.edits import Over
from marchland.mapmodel.edits.decorating import add_decorations
from marchland.mapmodel.model import LAKE, Arc, Ground, Look, Map, Point
from marchland.mapmodel.shapes import ground_at

GRID = 10
PAGE = (1600, 1200)
UNIT = 52
NOTES = "An invented continent of twelve nations. Kestrel and Lorne are landlocked."

COAST = """
    120,300 175,235 240,235 265,170 340,140 366,200 430,170 474,215 450,275 515,310 580,285 556,215 610,150
    690,145 725,90 800,95 812,165 880,140 930,185 1000,150 1040,205 1100,170 1150,200 1200,150 1280,145
    1330,85 1420,70 1490,105 1465,170 1510,225 1450,285 1385,285 1350,345 1285,345 1225,400 1270,440 1345,440
    1395,505 1365,570 1305,600 1285,655 1340,695 1405,715 1445,800 1420,885 1460,950 1405,1030 1320,1070
    1285,1015 1315,950 1250,905 1215,835 1150,815 1105,750 1040,745 1005,800 1035,860 985,905 1005,975
    935,1010 870,965 810,990 760,940 700,950 665,1015 575,1030 520,1085 430,1065 385,1000 420,940 475,905
    460,845 400,835 345,885 270,870 215,915 135,865 100,790 155,740 140,685 225,655 300,685 375,645 335,598
    255,595 225,530 265,470 325,445 295,395 220,405 190,355 135,355
"""
ISLANDS = {
    "ARDENT": ("128,182 176,136 214,142 190,186 146,212", "78,236 100,218 108,242 86,262"),
    "BOREA": ("858,76 900,60 930,84 884,104",),
    "DUNMORE": ("1446,350 1492,322 1514,352 1484,402 1452,398",),
    "FENWICK": ("1142,986 1196,972 1244,1016 1232,1066 1186,1036", "1086,946 1112,932 1124,958 1098,968"),
    "GALLOW": ("1082,832 1108,846 1112,882 1086,870",),
    "HESPER": ("288,1010 330,976 346,1010 318,1062 280,1058", "232,1084 254,1072 258,1098 236,1106"),
    "JESSOP": ("128,520 162,494 178,530 164,584 136,566",),
}
LAKE_SHORE = "822,486 858,492 840,540 806,556 790,596 762,580 780,530"
BORDERS = (
    # Round the two landlocked nations, and between them.
    "540,470 590,440 650,376 760,400 790,444 862,456 940,420 1030,486 1120,530 1060,600 980,620 930,690",
    "930,690 860,780 776,750 770,680 730,626 640,650 600,590 530,560 540,470",
    "862,456 804,540 730,626",
    # From there to the sea, clockwise from the north-west.
    "650,376 596,350 540,270",
    "760,400 836,336 826,250 884,214 930,150",
    "940,420 1030,376 1060,296 1166,262 1150,170",
    "1030,376 1130,430 1190,392 1256,396",
    "1120,530 1160,616 1240,600 1316,640",
    "930,690 996,706 1046,780",
    "776,750 690,800 734,884 724,990",
    "640,650 610,736 516,756 440,870",
    "530,560 460,596 436,664 346,640",
    "540,470 460,478 404,396 290,428",
)
# The tints of these colours stay apart under red-green blindness, and those of neighbours well apart.
NATIONS = {
    "ARDENT": ("340,300", "#ad0012"),
    "BOREA": ("720,270", "#148af3"),
    "CALDER": ("960,280", "#f2c014"),
    "DUNMORE": ("1320,230", "#7b35b0"),
    "ELAND": ("1230,520", "#2da04e"),
    "FENWICK": ("1260,750", "#f0781a"),
    "GALLOW": ("900,870", "#002ec5"),
    "HESPER": ("610,860", "#e057a9"),
    "ISKAR": ("330,770", "#a3b203"),
    "JESSOP": ("400,520", "#10b5cf"),
    "KESTREL": ("660,510", "#8a4a00"),
    "LORNE": ("930,560", "#860b3c"),
}
SEA_BORDERS = (
    "330,190 290,90 280,0",
    "1470,220 1550,236 1600,232",
    "1420,950 1520,990 1600,1000",
    "480,1040 450,1130 446,1200",
)
SEAS = {
    "NOR": ("Sea of Frost", "1110,76"),
    "EAS": ("Morning Sea", "1490,610"),
    "SOU": ("The Amber Ocean", "1180,1140"),
    "WES": ("The Long Water", "136,1000"),
}
LANDSCAPE = {
    LandscapeKind.MOUNTAINS: (
        (58, "560,450 600,420 660,385 750,395"),
        (66, "1060,350 1120,310 1200,290"),
        (54, "1340,170 1390,135 1440,130"),
        (62, "960,660 1030,640 1110,600 1160,640"),
        (56, "620,700 640,770 660,830"),
        (50, "190,720 230,720 300,730"),
        (48, "280,230 340,220 400,220"),
    ),
    LandscapeKind.FOREST: (
        (76, "640,220 700,200 760,170"),
        (80, "1240,690 1290,720 1350,750"),
        (70, "470,690 540,660 590,640"),
        (70, "1090,470 1150,470"),
        (60, "800,850 830,810"),
    ),
    LandscapeKind.MARSH: (
        (66, "460,990 520,1020 580,980"),
        (56, "1380,880 1380,960"),
        (50, "290,510 300,540"),
    ),
    LandscapeKind.RIVER: (
        (5, "640,400 590,380 560,395 520,370 470,375 440,350 395,365 350,400 280,420"),
        (5, "1090,335 1040,330 1010,290 1020,250 985,225 975,190 960,150"),
        (5, "1150,600 1200,570 1250,580 1290,550 1330,560 1390,530"),
        (5, "800,600 830,640 820,690 860,730 850,790 890,820 900,870 950,890 975,930 1000,960"),
        (4, "640,800 600,830 560,835 530,870 470,880"),
        (4, "700,420 720,470 760,480 770,520 795,545"),
    ),
}
"""Each stroke's width, and its course."""
SEED = 12


def _places(text: str) -> list[Point]:
    return [(int(x) * GRID, int(y) * GRID) for x, y in (pair.split(",") for pair in text.split())]


def _shore(corners: str) -> MultiPolygon:
    """Within a line that wanders between the corners: each stretch is halved, and its middle moved."""
    points = np.array(_places(corners), dtype=float)
    random = np.random.default_rng([SEED, *_places(corners)[0]])
    for _ in range(4):
        steps = np.roll(points, -1, axis=0) - points
        along, across = (
            random.uniform(0.38, 0.62, (len(steps), 1)),
            random.uniform(-0.3, 0.3, (len(steps), 1)),
        )
        middles = points + along * steps + across * steps[:, ::-1] * (1, -1)
        points = np.stack([points, middles], axis=1).reshape(-1, 2)
    area = edits.area_within([(x, y) for x, y in points.tolist()])
    return MultiPolygon([max(area.geoms, key=lambda part: part.area)])


def _named(map: Map, place: str, id: str, name: str) -> Map:
    at = _places(place)[0]
    map = edits.set_name(map, ground_at(map, at).province, name)
    return edits.set_id(map, ground_at(map, at).province, id)


def _cut(map: Map, lines: tuple[str, ...], over: Over) -> Map:
    first, *others = (_places(line) for line in lines)
    return edits.knife(map, first, over, others)


def _restyled(map: Map, wet_sides: int, *passes: tuple[Callable[[Map, list[Arc]], Map], int]) -> Map:
    """Restyle the land borders (0), the shores (1) or the sea borders (2).

    Smoothing and roughening work at the scale of a unit, so each pass has a size of unit of its own.
    """
    for restyle, unit in passes:
        arcs = [
            a for a in map.arcs if edits.is_water(map, a.left) + edits.is_water(map, a.right) == wet_sides
        ]
        map = replace(restyle(replace(map, look=Look(unit_size=unit * GRID)), arcs), look=map.look)
    return map


def _nations(map: Map) -> Map:
    map = _cut(map, BORDERS, Over.LAND)
    for id, (place, colour) in NATIONS.items():
        map = _named(map, place, id, id.title())
        map = edits.replace_power(edits.add_power(map, id.title()), id, Power(id, id.title(), colour=colour))
        map = edits.set_properties(map, [id], owner=id)
        for island in ISLANDS.get(id, ()):
            map = edits.paint(map, _shore(island), Ground(id))
    return edits.paint(map, _shore(LAKE_SHORE), LAKE)


def _decorated(map: Map) -> Map:
    landscape = (
        Landscape(kind, tuple(_places(course)), width * GRID)
        for kind, strokes in LANDSCAPE.items()
        for width, course in strokes
    )
    (title, rose) = _places("745,1116 1508,1098")
    monsters = Text(
        "Here be monsters",
        tuple(_places("36,130 110,70 230,52")),
        21 * GRID,
        0,
        spacing=12,
        colour="sea_name",
    )
    ornaments = Cartouche(title, 340 * GRID, "A continent of twelve nations"), Compass(rose, 150 * GRID)
    return add_decorations(map, [*landscape, monsters, *ornaments])


def draw() -> Map:
    map = replace(blank((PAGE[0] * GRID, PAGE[1] * GRID), GRID), look=Look(unit_size=UNIT * GRID))
    map = edits.set_setup(map, title="Dodecodonia", rules="dodecodonia", notes=NOTES)
    for kind in map.setup.kinds:
        map = edits.replace_kind(map, kind.letter, None)
    map = edits.draw_province(map, _shore(COAST), Terrain.LAND)
    map = _cut(_nations(map), SEA_BORDERS, Over.WATER)
    for id, (name, place) in SEAS.items():
        map = edits.set_positions(_named(map, place, id, name), id, name=_places(place)[0])
    map = _restyled(map, 0, (edits.smooth, 70), (edits.roughen, 40), (edits.roughen, 20), (edits.smooth, 9))
    map = _restyled(map, 1, (edits.smooth, 9))
    return _decorated(_restyled(map, 2, (edits.smooth, 140)))
