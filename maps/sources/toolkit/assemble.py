"""Puts a recipe's geometry and facts together as a map."""

from maps.sources.toolkit.decorate import decorated
from maps.sources.toolkit.grounds import patches
from maps.sources.toolkit.recipe import Entry, Recipe
from maps.sources.toolkit.sheet import Sheet
from marchland.board import ARMY, FLEET, Power, Province, Setup, Terrain, Unit, UnitKind, location
from marchland.mapgen.geometry import GRID, arcs_of_patches
from marchland.mapmodel.model import Arrow, Canal, Layout, Look, Map, Point, Strait


def _path(sheet: Sheet, course: str) -> tuple[Point, ...]:
    return tuple((round(x * GRID), round(y * GRID)) for x, y in sheet.places(course))


def _province(id: str, entry: Entry, recipe: Recipe) -> Province:
    terrain = Terrain.SEA if entry.sea else Terrain.IMPASSABLE if entry.impassable else Terrain.LAND
    return Province(
        id,
        entry.name,
        terrain,
        supply_centre=bool(entry.centre),
        home=entry.owner if entry.centre else None,
        owner=entry.owner,
        aliases=recipe.aliases.get(id, ()),
        region=entry.region,
    )


def _layout(sheet: Sheet, entry: Entry) -> Layout:
    def point(place: str) -> Point | None:
        return _path(sheet, place)[0] if place else None

    coasts = tuple((name, _path(sheet, place)[0]) for name, place in sorted(entry.coasts.items()))
    return Layout(
        point(entry.name_at), entry.name_angle, point(entry.unit_at), point(entry.centre), coasts, coasts
    )


def _units(recipe: Recipe) -> tuple[Unit, ...]:
    units = []
    for id, entry in recipe.provinces.items():
        if entry.unit and entry.owner:
            kind, _, coast = entry.unit.partition("/")
            units.append(Unit(entry.owner, kind, location(id, coast)))
    return tuple(sorted(units))


def _setup(recipe: Recipe) -> Setup:
    kinds = (
        UnitKind(letter, kind.name, kind.moves, kind.strength, kind.support_range, kind.convoyable, kind.name)
        for letter, kind in recipe.kinds.items()
    )
    return Setup(
        title=recipe.title,
        author=recipe.author,
        notes=recipe.notes,
        rules=recipe.rules,
        first_year=recipe.first_year,
        victory=recipe.victory,
        builds=recipe.builds,
        powers=tuple(
            Power(id, p.name, p.adjective, p.colour, recipe.settings.get(id, {}))
            for id, p in recipe.powers.items()
        ),
        kinds=(ARMY, FLEET, *kinds),
        units=_units(recipe),
    )


def _arrow(sheet: Sheet, ends: str, course: str) -> Arrow:
    start, end = ends.split()
    return Arrow(start, end, _path(sheet, course), retreats=False)


def assemble(recipe: Recipe) -> Map:
    sheet = Sheet(recipe.page)
    size = recipe.page.size[0] * GRID, recipe.page.size[1] * GRID
    entries = dict(sorted(recipe.provinces.items()))
    layouts = {id: _layout(sheet, entry) for id, entry in entries.items()}
    map = Map(
        size=size,
        arcs=arcs_of_patches(size, patches(sheet, recipe)),
        provinces={id: _province(id, entry, recipe) for id, entry in entries.items()},
        setup=_setup(recipe),
        grid=GRID,
        wraps=recipe.page.wraps,
        canals=tuple(Canal(id, _path(sheet, entry.canal)) for id, entry in entries.items() if entry.canal),
        straits=tuple(Strait(*pair) for pair in recipe.straits),
        arrows=tuple(_arrow(sheet, ends, course) for ends, course in recipe.arrows.items()),
        layouts={id: layout for id, layout in layouts.items() if layout != Layout()},
        look=Look(unit_size=recipe.page.unit_size * GRID),
    )
    return decorated(map, sheet, recipe.decorations)
