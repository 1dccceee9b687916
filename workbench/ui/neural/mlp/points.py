"""Points that are made or painted. They are rows of an ordinary table in the project."""

from string import ascii_uppercase

import numpy as np

from workbench.core.errors import Refusal
from workbench.core.table import Table
from workbench.core.words import _
from workbench.models.neural.mlp.points import SHAPES, Shape, made_points
from workbench.models.neural.mlp.recipe import Lesson
from workbench.project.document import Document
from workbench.project.items import Item
from workbench.ui.session import Session

FIRST_POINTS, FEWEST_POINTS = 20, 4
KEPT_SETTINGS = ("hidden", "activation")


def new_points(session: Session) -> None:
    with session.editing() as document:
        add_points(None, "blobs", document)
    session.show(*document.shown)
    session.told.emit(_("Choose a class under Paint, and drag on the boundary to add points."))


def add_points(like: Item | None, shape: Shape, document: Document) -> None:
    """Adds the table and a network of the same build, and shows that."""
    table = made_points(shape, FIRST_POINTS) if shape == "blobs" else made_points(shape)
    with document.as_one(_("add “{name}”").format(name=SHAPES[shape])):
        data = document.add(SHAPES[shape], table)
        document.annotate(data.id, _("Made-up points."))
        # So that any other method that is asked of them knows what to predict.
        document.set_role(data.id, table.names[-1], "target")
        settings = {name: like.settings[name] for name in KEPT_SETTINGS} if like else {}
        document.show(document.analyse("mlp", data.id, target=table.names[-1], **settings).id)


def can_paint(source: Item | None, lesson: Lesson) -> bool:
    """Only a table of just two inputs and a class is painted on, so that a new row has no gaps."""
    if source is None or not isinstance(table := source.content, Table) or len(lesson.code.encoding.codes) != 2:
        return False
    kinds = sorted(column.kind for column in table.columns if column.formula is None)
    return (
        len(table.columns) == 3 and kinds == ["category", "number", "number"] and table[lesson.target.name].has_labels
    )


def new_class(classes: tuple[str, ...]) -> str:
    return next(name for name in (*ascii_uppercase, *map(str, range(100))) if name not in classes)


def paint_points(source: str, lesson: Lesson, kind: str, spots: np.ndarray, document: Document) -> None:
    first, cells = len(document.content(source, Table)), dict[tuple[int, str], str | float | None]()
    names = [*(code.name for code in lesson.code.encoding.codes), lesson.target.name]
    for row, spot in enumerate(spots.tolist(), first):
        typed: list[str | float] = [*(float(f"{value:.6g}") for value in spot), kind]
        cells |= {(row, name): value for name, value in zip(names, typed, strict=True)}
    document.set_cells(source, cells)


def rub_out_points(source: str, lesson: Lesson, spots: np.ndarray, reach: np.ndarray, document: Document) -> None:
    """Deletes the rows within `reach` of any of the spots, along each input."""
    table = document.content(source, Table)
    points = np.column_stack([table[code.name].values for code in lesson.code.encoding.codes])
    is_hit = np.zeros(len(table), bool)
    for spot in spots:
        is_hit |= np.hypot(*((points - spot) / reach).T) <= 1
    kinds = table[lesson.target.name]
    left = kinds.values[~is_hit & ~kinds.missing]
    if len(left) < FEWEST_POINTS or len(np.unique(left)) < 2:
        message = _("A network needs two classes and {count} points. Paint the new ones before rubbing these out.")
        raise Refusal(message.format(count=FEWEST_POINTS))
    if is_hit.any():
        document.delete_rows(source, np.flatnonzero(is_hit).tolist())
