"""Choosing what each page or frame shows. A game is read only through the viewer's own views."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from marchland.errors import MarchlandError
from marchland.formats.game import map_of
from marchland.game import MASTER, PUBLIC, View
from marchland.game.report import report_texts
from marchland.game.rules import seat_name
from marchland.game.session import Session
from marchland.game.view import Scene, Stage, TextPanel
from marchland.mapmodel.model import Map, with_look
from marchland.render.drawing import opening_scene
from marchland.render.export.options import Content, Options
from marchland.render.legend import as_played


@dataclass(frozen=True, slots=True)
class CaptionedScene:
    map: Map
    scene: Scene
    caption: str = ""
    scores: Mapping[str, int] = field(default_factory=dict)
    names: Mapping[str, str] = field(default_factory=dict)
    """What the powers are called in the game."""
    texts: tuple[TextPanel, ...] = ()
    homelands: bool = False
    """It is a board to play on, which shows where each power starts."""


def select_scenes(map: Map, session: Session | None, options: Options) -> list[CaptionedScene]:
    """One scene for each page or frame. Each phase is shown on the map that it was played on."""
    if session is None:
        if options.phase or options.whole_game or options.viewer != PUBLIC:
            raise MarchlandError("this is a map: choosing a phase or a viewer needs a game")
        found = [_opening(as_played(map))]
    elif options.whole_game:
        found = [_phase(session, moment.id, moment.resolved, options) for moment in session.timeline()]
    else:
        at = session.find_phase(options.phase) if options.phase else None
        resolved = any(moment.id == at and moment.resolved for moment in session.timeline())
        found = [_phase(session, at, resolved, options)]
    if options.content is Content.MAP:
        found = [CaptionedScene(found[0].map, Scene(), homelands=True)]
    return [_restyled(captioned, options) for captioned in found]


def leaves_out_orders(session: Session, options: Options) -> bool:
    """Whether orders were asked for, but are missing from the picture because they are still secret."""
    wanted = options.content in (Content.ORDERS, Content.RESULTS) and options.viewer == PUBLIC
    current = (options.phase or session.phase).upper() == session.phase
    return wanted and current and any(session.record.node.drafts.values())


def _opening(map: Map) -> CaptionedScene:
    owners = [province.owner for province in map.provinces.values() if province.supply_centre]
    scores = {power.id: owners.count(power.id) for power in map.setup.powers} if any(owners) else {}
    return CaptionedScene(map, opening_scene(map), scores=scores)


def _phase(session: Session, at: int | None, resolved: bool, options: Options) -> CaptionedScene:
    """The scene of one phase. `at` is None for the current phase, the only one with pending orders."""
    viewer, content = options.viewer, options.content
    if at is not None and resolved and content is not Content.MAP:
        view = session.past(at, viewer, Stage(content))
    elif (
        options.preview
        and viewer != PUBLIC
        and at is None
        and content is Content.RESULTS
        and not session.over
    ):
        # The public knows no orders, so its preview would show every unit holding.
        view = session.preview(viewer)
    elif at in (None, session.record.current) and content is not Content.POSITION:
        view = session.view(viewer)
        content = (
            Content.ORDERS
            if view.scene != session.past(session.record.current, viewer, Stage.POSITION).scene
            else Content.POSITION
        )
    else:
        content = Content.POSITION
        view = session.past(session.record.current if at is None else at, viewer, Stage.POSITION)
    board = session.history.board(at)
    return CaptionedScene(
        as_played(map_of(session, at), board),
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
    if session.record.branch != session.record.real:
        caption += " (what-if)"
    if viewer == MASTER:
        return f"{caption}, as the game master sees it"
    return caption if viewer == PUBLIC else f"{caption}, as {seat_name(session.board, viewer)} sees it"


def _restyled(captioned: CaptionedScene, options: Options) -> CaptionedScene:
    map = captioned.map
    if options.theme not in (None, map.look.theme):
        map = with_look(map, theme=options.theme, colours={})
    if options.labels not in (None, map.look.labels):
        map = with_look(map, labels=options.labels)
    return replace(captioned, map=map)
