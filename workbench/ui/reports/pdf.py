"""A report as a PDF. Lines, rows and pictures are strips, which are dealt onto pages whole."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import BinaryIO, NamedTuple

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextLayout,
    QTextOption,
)

from workbench.core.report import PAGE_WIDTH, RIGHT_TO_LEFT, Cells, Paragraph, Part, Picture, on_paper, printable
from workbench.core.words import _
from workbench.ui.painting import write
from workbench.ui.pictures import SCREEN_DOTS_AN_INCH
from workbench.ui.theme import LIGHT, font
from workbench.ui.widgets import LEFT, RIGHT

# A table of this many is not split.
FEW_ROWS = 8
NOTE_ROOM = 40
PAGE_HEIGHT, MARGIN, PADDING, CELL_PIXELS = 980, 66, 7, 11
# For each role: the size of its type, whether it is strong, its colour, and the room above it.
_LOOKS = {
    "title": (26, True, LIGHT.ink, 0),
    "heading": (18, True, LIGHT.accent, 26),
    "caption": (13, True, LIGHT.ink, 14),
    "verdict": (14, True, LIGHT.ink, 6),
    "plain": (12, False, LIGHT.ink, 5),
    "note": (10, False, LIGHT.muted, 4),
    "warning": (11, False, LIGHT.warning, 5),
    "code": (10, False, LIGHT.ink, 5),
}


class Strip(NamedTuple):
    """One that `leads_on` or `has_note` stays with the next. A row brings its table's `head` to a new page."""

    height: float
    draw: Callable[[QPainter], object]
    above: float = 0
    leads_on: bool = False
    head: "Strip | None" = None
    begins_section: bool = False
    has_note: bool = False


def write_pdf(parts: list[Part], stream: BinaryIO) -> None:
    pages = _dealt(_all_strips(parts))
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    pdf = QPdfWriter(buffer)
    pdf.setTitle(title := next(part.text for part in parts if isinstance(part, Paragraph)))
    pdf.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    pdf.setPageMargins(QMarginsF())
    pdf.setResolution(SCREEN_DOTS_AN_INCH)
    with QPainter(pdf) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for number, page in enumerate(pages, 1):
            if number > 1:
                pdf.newPage()
            painter.resetTransform()
            _draw_foot(painter, title, _("Page {page} of {pages}").format(page=number, pages=len(pages)))
            painter.translate(MARGIN, MARGIN - page[0].above)
            for strip in page:
                painter.translate(0, strip.above)
                strip.draw(painter)
                painter.translate(0, strip.height)
    stream.write(buffer.data().data())


def _all_strips(parts: list[Part]) -> list[Strip]:
    strips, is_figure = list[Strip](), False
    for part in on_paper(parts):
        if is_figure and isinstance(part, Paragraph) and part.role == "note":
            strips[-1] = strips[-1]._replace(has_note=True)
        strips += _strips(part)
        is_figure = not isinstance(part, Paragraph)
    return strips


def _dealt(strips: list[Strip]) -> list[list[Strip]]:
    pages: list[list[Strip]] = [[]]
    waiting, used = list[Strip](), 0.0
    for strip, following in zip(strips, [*strips[1:], None], strict=True):
        waiting.append(strip)
        needed = sum(each.above + each.height for each in waiting)
        # A section's heading and first words are not left behind by its first picture or table.
        is_opening = waiting[0].begins_section and needed < PAGE_HEIGHT / 6
        if following and (strip.leads_on or (is_opening and not following.begins_section)) and needed < PAGE_HEIGHT / 4:
            continue
        if strip.has_note and needed < PAGE_HEIGHT - NOTE_ROOM:
            continue
        if used + needed > PAGE_HEIGHT and pages[-1]:
            pages.append([head] if (head := waiting[0].head) else [])
            used = head.height if head else -waiting[0].above
        pages[-1] += waiting
        waiting, used = [], used + needed
    return pages


def _strips(part: Paragraph | Picture | Cells) -> Iterator[Strip]:
    if isinstance(part, Picture):
        place = QRectF(0, 0, part.width, part.height)
        yield Strip(part.height, lambda painter: painter.drawImage(place, QImage.fromData(part.png)), 5)
    elif isinstance(part, Cells):
        yield from _rows(part)
    else:
        pixels, is_strong, colour, above = _LOOKS[part.role]
        face = _face(pixels, is_strong)
        if part.role == "code":
            face.setFamilies(["DejaVu Sans Mono", "Consolas", "Menlo"])
        layouts = [_laid_out(text, face, PAGE_WIDTH, text[:1] == RIGHT_TO_LEFT) for text in part.text.split("\n")]
        lines = [(layout, at) for layout in layouts for at in range(layout.lineCount())]
        for number, (layout, at) in enumerate(lines):
            # Neither the first line nor the last is left alone on a page.
            leads_on = part.leads_on or (len(lines) > 1 and number in (0, len(lines) - 2))
            height, draw = layout.lineAt(at).height() + 1, partial(_draw_line, layout, at, colour)
            yield Strip(height, draw, above * (number == 0), leads_on, begins_section=part.role == "heading")


def _face(pixels: int, strong: bool = False) -> QFont:
    """Without the font's alternative signs and brackets, which are lost when text is copied from a PDF."""
    face = font(pixels, strong)
    face.setFeature(QFont.Tag("calt"), 0)
    return face


def _laid_out(text: str, face: QFont, width: float, is_right: bool = False) -> QTextLayout:
    layout, option = QTextLayout(printable(text).replace("\n", "\u2028"), face), QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setAlignment(
        (Qt.AlignmentFlag.AlignRight if is_right else Qt.AlignmentFlag.AlignLeft) | Qt.AlignmentFlag.AlignAbsolute
    )
    option.setUseDesignMetrics(True)
    layout.setTextOption(option)
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
    layout.endLayout()
    return layout


def _draw_line(layout: QTextLayout, at: int, colour: str, painter: QPainter, place: QPointF | None = None) -> None:
    painter.setPen(QColor(colour))
    layout.lineAt(at).draw(painter, place or QPointF())


def _rows(cells: Cells) -> Iterator[Strip]:
    """A row of very long text is several strips."""
    widths, head, last = _widths(cells), None, len(cells.rows) - 1
    for row, texts in enumerate(cells.rows):
        marked = [(row, at) in cells.marked for at in range(len(texts))]
        layouts = [
            _laid_out(text, _face(CELL_PIXELS, row == 0 or marked[at]), widths[at] - 2 * PADDING, cells.are_numbers[at])
            for at, text in enumerate(texts)
        ]
        count, pitch = max(layout.lineCount() for layout in layouts), CELL_PIXELS + 4
        for first in range(0, count, most := PAGE_HEIGHT // pitch // 2):
            lines = range(first, min(first + most, count))
            strip = Strip(
                pitch * len(lines) + 6,
                partial(_draw_row, layouts, widths, marked, lines, pitch, row == 0),
                5 * (row == 0),
                row < last and (row < 2 or row == last - 1 or last <= FEW_ROWS),
                head,
            )
            yield strip
        head = head or strip


def _draw_row(
    layouts: list[QTextLayout],
    widths: list[float],
    marked: list[bool],
    lines: range,
    pitch: int,
    is_head: bool,
    painter: QPainter,
) -> None:
    left, height = 0.0, pitch * len(lines) + 6
    for layout, width, is_marked in zip(layouts, widths, marked, strict=True):
        if is_head or is_marked:
            painter.fillRect(QRectF(left, 0, width, height), QColor(LIGHT.good_wash if is_marked else LIGHT.raised))
        for at in (at for at in lines if at < layout.lineCount()):
            place = QPointF(left + PADDING, 3.5 + pitch * (at - lines.start))
            _draw_line(layout, at, LIGHT.good if is_marked else LIGHT.ink, painter, place)
        left += width
    painter.fillRect(QRectF(0, height - 0.6, left, 0.6), QColor(LIGHT.line))


def _widths(cells: Cells) -> list[float]:
    """If the page is too narrow, the widest columns wrap."""
    measure = QFontMetricsF(_face(CELL_PIXELS, strong=True)).horizontalAdvance
    columns = list(zip(*cells.rows, strict=True))
    wanted = np.array([max(map(measure, texts)) for texts in columns]) + 2 * PADDING + 4
    if wanted.sum() > PAGE_WIDTH:
        wanted = (
            np.array([max(map(measure, (*heading.split(), *rest, ""))) for heading, *rest in columns]) + 2 * PADDING + 4
        )
    cap = max((PAGE_WIDTH - np.sort(wanted)[:at].sum()) / (len(wanted) - at) for at in range(len(wanted)))
    widths = np.minimum(wanted, cap)
    return list(widths + (PAGE_WIDTH - widths.sum()) / len(widths))


def _draw_foot(painter: QPainter, title: str, number: str) -> None:
    foot = QRectF(MARGIN, MARGIN + PAGE_HEIGHT + 16, PAGE_WIDTH, 16)
    write(painter, foot.adjusted(0, 0, -120, 0), title, LIGHT.muted, _face(10), LEFT)
    write(painter, foot, number, LIGHT.muted, align=RIGHT)
