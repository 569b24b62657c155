"""The variant's rules page and style sheet."""

from collections.abc import Iterable, Mapping

from marchland.board import Board
from marchland.board.variant_words import special_rules
from marchland.exporters.reduced_map import convoying_coasts
from marchland.exporters.webdiplomacy.pictures import Colour, brightness, mixed
from marchland.exporters.webdiplomacy.text import as_html


def rules_page(board: Board, abbreviated: Iterable[str]) -> str:
    """`board` has only the rules that the site will play. `abbreviated` are shown by their ids on a map."""

    def section(heading: str, items: Iterable[str]) -> list[str]:
        lines = [f"\t<li>{as_html(item)}</li>" for item in items]
        return [f"<p><strong>{heading}</strong></p>", "<ul>", *lines, "</ul>"] if lines else []

    def name(id: str) -> str:
        return board.provinces[id].name

    convoying = [*map(name, convoying_coasts(board))]
    rules = [
        f"A power wins with {board.victory} of the {len(board.centres)} supply centres.",
        *special_rules(board),
        *([f"A fleet may also convoy in: {', '.join(convoying)}."] if convoying else []),
        *(f"The arrow from {name(a)} to {name(b)} goes one way only." for a, b in sorted(board.one_way)),
        "In all else, the standard rules apply.",
    ]
    lines = [
        *(f"<p>{as_html(line)}</p>" for line in board.setup.notes.splitlines() if line.strip()),
        *section("Rules", rules),
        *section("Abbreviations on the map", (f"{id}: {name(id)}" for id in sorted(abbreviated))),
    ]
    return "\n".join(lines) + "\n"


def style_sheet(name: str, colours: Mapping[int, Colour], fills: Mapping[int, Colour], dark: bool) -> str:
    """The colours of each country's name and of its share of the bar, by its number."""
    rules = []
    for number, colour in colours.items():
        if dark:
            text = mixed(colour, (255, 255, 255), max(0, 1 - 95 / max(1, 255 - brightness(colour))))
        else:
            text = mixed(colour, (0, 0, 0), max(0, 1 - 115 / max(1, brightness(colour))))
        rules.append(f".variant{name} .country{number} {{\n\tcolor: #{bytes(text).hex()} !important;\n}}\n")
    for number, fill in fills.items():
        rules.append(
            f".variant{name} .occupationBar{number} {{\n\tbackground-color: #{bytes(fill).hex()};\n}}\n"
        )
    return "".join(rules)
