"""A copy of a drawing with its CSS worked out, since resvg reads only a part of CSS."""

import copy

from lxml import etree

from marchland.formats.svg import sanitise
from marchland.formats.svg.clipping import basic_shape
from marchland.formats.svg.shapes import Drawing, Node
from marchland.formats.svg.styles import GEOMETRY, TRANSFORMS
from marchland.formats.xmltree import SVG, Element, local_name


def plain_copy(drawing: Drawing) -> dict[Element, Element]:
    """Return each element's copy, which has in its own attributes all that the cascade gave it."""
    source = drawing.root.element
    copies = dict(zip(source.iter(), copy.deepcopy(source).iter(), strict=True))
    nodes = {node.element: node for node in drawing.root.walk()}
    for original, element in copies.items():
        if local_name(element) == "style":
            sanitise.remove(element)
        elif local_name(element) and drawing.sheet.declared(original):
            node = nodes.get(original)
            style = drawing.sheet.own_style(original, list(original.iterancestors()))
            if node and (clip := _clip_for(node, copies[source])):
                style["clip-path"] = clip
            _restyle(element, style, is_shape=bool(node and node.is_shape))
        if (matrix := drawing.css_transforms.get(original)) is not None:
            element.set("transform", f"matrix({' '.join(map(str, matrix[:2].T.ravel().tolist()))})")
            element.attrib.pop("transform-origin", "")
    return copies


def _restyle(element: Element, style: dict[str, str], is_shape: bool) -> None:
    declarations = []
    # A shorthand such as `font` must not undo `font-size`.
    for name, value in sorted(style.items(), key=lambda item: "-" in item[0]):
        if name in GEOMETRY:
            if is_shape:
                element.set(name, value.removeprefix("path(").removesuffix(")").strip("'\" "))
        elif name in TRANSFORMS or name.startswith("-"):
            continue
        elif name in element.attrib:
            element.set(name, value)
        else:
            declarations.append(f"{name}:{value}")
    element.attrib.pop("style", "")
    if declarations:
        element.set("style", ";".join(declarations))


def _clip_for(node: Node, root: Element) -> str:
    """Add a `clipPath` for a clip such as `inset(10px)`, and return the link to it."""
    if not (lines := basic_shape(node)):
        return ""
    clip = etree.SubElement(root, f"{{{SVG}}}clipPath", id=f"marchland-clip-{len(root)}")
    data = "".join(f"M{' '.join(map(str, line.ravel().tolist()))}z" for line in lines)
    rule = "evenodd" if "evenodd" in node.style["clip-path"] else "nonzero"
    etree.SubElement(clip, f"{{{SVG}}}path", {"d": data, "clip-rule": rule})
    return f"url(#{clip.get('id')})"
