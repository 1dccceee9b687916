"""Reads what GeNIe draws: captions, comments, positions, text boxes and submodels."""

from collections import defaultdict
from xml.etree.ElementTree import Element

from workbench.core.words import _
from workbench.formats.networks.outline import Found, Point, coordinates, title_for, with_state_notes
from workbench.formats.networks.xml_syntax import text_of
from workbench.models.bayes.nodes import Node

SHEET_GAP = 110.0
HEADING_GAP = 50.0


def with_drawing(found: Found, genie: Element) -> Found:
    """Each submodel is drawn in a window of its own. Here they stand one below another, under their names."""
    drawn = {element.get("id"): element for element in genie.iter("node")}
    on_arcs = defaultdict(list)
    for arc in genie.iter("arccomment"):
        on_arcs[arc.get("child")].append((_("From {parent}").format(parent=arc.get("parent")), _unescaped(arc)))
    found.nodes = [_captioned(node, drawn.get(node.name), on_arcs[node.name]) for node in found.nodes]
    bottom = _add_sheet(found, genie, None)
    for submodel in genie.iter("submodel"):
        bottom = _add_sheet(found, submodel, bottom + SHEET_GAP)
    found.describe(_unescaped(genie.find("comment")))
    return found


def escaped(text: str) -> str:
    return text.replace("\\", "\\\\").replace("\n", "\\n")


def _unescaped(element: Element | None) -> str:
    return "\\".join(part.replace("\\n", "\n") for part in text_of(element).split("\\\\"))


def _captioned(node: Node, element: Element | None, on_arcs: list[tuple[str, str]]) -> Node:
    if element is None:
        return node
    states = [(state.get("id", ""), _unescaped(state.find("comment"))) for state in element.findall("state")]
    note = with_state_notes(_unescaped(element.find("comment")), [*states, *on_arcs])
    title = title_for(node.name, _unescaped(element.find("name")))
    return node.changed(title=title, note=note) if title or note else node


def _add_sheet(found: Found, sheet: Element, top: float | None) -> float:
    """Adds a window's nodes and text boxes, moved down to `top` if that is given, and returns how far they reach."""
    parts = [(part, _centre(part)) for part in sheet if part.tag in ("node", "textbox")]
    xs, ys = ([at[axis] for _part, at in parts if at] or [0.0] for axis in (0, 1))
    right, down = (0.0, 0.0) if top is None else (HEADING_GAP - min(xs), top + HEADING_GAP - min(ys))
    if top is not None:
        heading = "\n".join(filter(None, (_unescaped(sheet.find(tag)) for tag in ("name", "comment"))))
        found.remarks.append((heading, ((min(xs) + max(xs)) // 2 + right, top)))
    for part, at in parts:
        moved = at and (at[0] + right, at[1] + down)
        if part.tag == "textbox":
            found.remarks.append((_unescaped(part.find("caption")), moved))
        elif moved:
            found.positions[part.get("id", "")] = moved
    return max(ys) + down


def _centre(element: Element) -> Point | None:
    if not (words := text_of(element.find("position")).split()):
        return None
    left, top, right, bottom = coordinates(words, element.get("id", element.tag), 4)
    return (left + right) / 2, (top + bottom) / 2
