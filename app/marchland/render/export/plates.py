"""Choosing what to picture: one plate for each page or frame."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from marchland.atlas.model import Map
from marchland.errors import MarchlandError
from marchland.formats.game import map_of
from marchland.game import MASTER, PUBLIC, Session, Stage, View, report_texts, seat_name
from marchland.game.view import Scene, TextPanel
from marchland.render.drawing import opening_scene
from marchland.render.export.options import Content, Options


@dataclass(frozen=True, slots=True)
class Plate:
    map: Map
    scene: Scene
    caption: str = ""
    scores: Mapping[str, int] = field(default_factory=dict)
    names: Mapping[str, str] = field(default_factory=dict)
    """What the powers are called in the game."""
    texts: tuple[TextPanel, ...] = ()


def plates(map: Map, session: Session | None, options: Options) -> list[Plate]:
    """With a session, each phase is shown on the map that it was played on."""
    if session is None:
        if options.phase or options.whole_game or options.viewer != PUBLIC:
            raise MarchlandError("this is a map, which has no phases and no secrets: that needs a game")
        found = [_opening(map)]
    elif options.whole_game:
        found = [_phase(session, moment.id, moment.resolved, options) for moment in session.timeline()]
    else:
        at = session.find_phase(options.phase) if options.phase else None
        resolved = any(moment.id == at and moment.resolved for moment in session.timeline())
        found = [_phase(session, at, resolved, options)]
    if options.content is Content.MAP:
        found = [Plate(found[0].map, Scene())]
    return [_themed(plate, options.theme) for plate in found]


def _opening(map: Map) -> Plate:
    owners = [province.owner for province in map.provinces.values() if province.supply_centre]
    scores = {power.id: owners.count(power.id) for power in map.setup.powers} if any(owners) else {}
    return Plate(map, opening_scene(map), scores=scores)


def _phase(session: Session, at: int | None, resolved: bool, options: Options) -> Plate:
    """`at` is None for where the game stands, which alone has orders that are not yet resolved."""
    viewer, content = options.viewer, options.content
    if at is not None and resolved and content is not Content.MAP:
        view = session.past(at, viewer, Stage(content))
    elif options.preview and at is None and content is Content.RESULTS and not session.over:
        view = session.preview(viewer)
        view = replace(view, title=f"{view.title}, preview")
    elif at in (None, session.record.current) and content is not Content.POSITION:
        view = session.view(viewer)
        content = (
            Content.ORDERS
            if view.scene != session.past(session.record.current, viewer, Stage.POSITION).scene
            else Content.POSITION
        )
    else:
        view, content = (
            session.past(session.record.current if at is None else at, viewer, Stage.POSITION),
            Content.POSITION,
        )
    board = session.board_at(at)
    return Plate(
        map_of(session, at),
        view.scene,
        _caption(session, view, content, viewer),
        view.scores if view.ranked else {},
        {id: power.name for id, power in board.powers.items()},
        report_texts(view, board),
    )


def _caption(session: Session, view: View, content: Content, viewer: str) -> str:
    caption = view.title if content is Content.POSITION else f"{view.title}: {content}"
    if view.over and view.winners:
        names = ", ".join(seat_name(session.board, winner) for winner in view.winners)
        caption = f"{'Won by' if len(view.winners) == 1 else 'Drawn between'} {names}"
    if viewer == MASTER:
        return f"{caption}, as the game master sees it" if session.has_secrets else caption
    return caption if viewer == PUBLIC else f"{caption}, as {seat_name(session.board, viewer)} sees it"


def _themed(plate: Plate, theme: str | None) -> Plate:
    look = plate.map.look
    if theme is None or theme == look.theme:
        return plate
    return replace(plate, map=replace(plate.map, look=replace(look, theme=theme, colours={})))
