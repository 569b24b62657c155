"""Small drawings for the import tests: a row of three lands above a row of two seas."""

LAND, SEA = "#f0e0c0", "#a0c8e8"
SPACES = (
    'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
    'xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"'
)
LANDS = {"ash": (0, 0, 100, 100), "elm": (100, 0, 100, 100), "oak": (200, 0, 100, 100)}
SEAS = {"wes": (0, 100, 150, 100), "eas": (150, 100, 150, 100)}
BORDERS = {"ASH-ELM", "ELM-OAK", "ASH-WES", "ELM-WES", "EAS-ELM", "EAS-OAK", "EAS-WES"}


def box(id, x, y, width, height, fill=LAND, more="", inset=0):
    name = f'id="{id}" ' if id else ""
    size = f'width="{width - 2 * inset}" height="{height - 2 * inset}"'
    return f'<rect {name}x="{x + inset}" y="{y + inset}" {size} fill="{fill}" {more}/>'


def boxes(places, fill=LAND, named=True, **options):
    return "".join(box(id if named else "", *place, fill, **options) for id, place in places.items())


def plain(**options):
    return boxes(SEAS, SEA, **options) + boxes(LANDS, **options)


def layer(label, body, more=""):
    return f'<g inkscape:groupmode="layer" inkscape:label="{label}" {more}>{body}</g>'


def text(words, x, y):
    return f'<text x="{x}" y="{y}" font-size="8" text-anchor="middle">{words}</text>'


def svg(body, page='viewBox="0 0 300 200"'):
    return f"<svg {SPACES} {page}>{body}</svg>"


def pairs(links):
    return {"-".join(sorted((start, end))) for start, ends in links.items() for end in ends}


def line_drawing(gap=3, extra=""):
    """A sea in the west, Ash and Birch in the north, and Elm. `gap` is left between Ash and Birch."""
    names = {"Grey Sea": (100, 200), "Ash": (300, 100), "Birch": (500, 100), "Elm": (400, 300)}
    texts = "".join(
        f'<text x="{x}" y="{y}" text-anchor="middle">{name}</text>' for name, (x, y) in names.items()
    )
    return f"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 600 400">
        <g id="borders" fill="none" stroke="black">
            <path d="M200 2 190 100 200 198"/><polyline points="201 202 215 300 200 404"/>
            <line x1="203" y1="200" x2="598" y2="200"/><path d="M400 -3V{200 - gap}"/>
        </g>{extra}{texts}</svg>"""
