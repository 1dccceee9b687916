"""A report as one HTML file, with its pictures inside it and no script."""

import base64
import html
from typing import BinaryIO

from workbench.core.report import PAGE_WIDTH, Cells, Paragraph, Part, Picture, on_paper, printable

_STYLE = """
body { font: 14px/1.4 system-ui, sans-serif; color: #1b2330; background: #fff; max-width: 760px; margin: 40px auto;
  padding: 0 16px; overflow-wrap: break-word; print-color-adjust: exact; }
h1 { font-size: 28px; margin: 0; }
h2 { font-size: 19px; color: #0b66c3; margin: 32px 0 8px; }
h3 { font-size: 14px; margin: 20px 0 4px; }
p { margin: 4px 0; white-space: pre-wrap; unicode-bidi: plaintext; }
nav { margin-top: 12px; font-size: 13px; display: flex; flex-wrap: wrap; gap: 2px 18px; }
a { color: #0b66c3; }
.verdict { font-size: 15px; font-weight: 600; background: #e1edfb; border-radius: 6px; padding: 8px 12px; }
.note { font-size: 12px; color: #5d6879; }
.warning { font-size: 13px; color: #8a5200; }
.code { font: 12px "DejaVu Sans Mono", Consolas, Menlo, monospace; }
.table { overflow-x: auto; margin-bottom: 6px; }
table { border-collapse: collapse; min-width: 60%; font-size: 13px; font-variant-numeric: tabular-nums; }
th, td { padding: 3px 10px; text-align: left; border-bottom: 1px solid #d5dae2; }
th { background: #eef1f5; }
.number { text-align: right; }
td.number { white-space: nowrap; }
.marked { background: #ddf3ea; color: #0a6e50; font-weight: 600; }
img { display: block; max-width: 100%; height: auto; }
h2, h3 { break-after: avoid; }
tr, img { break-inside: avoid; }
@media print { nav { display: none; } .table { overflow: visible; } table { font-size: 11px; } }
"""
# A screen is wider than a page, and the pictures fill it alike.
_ENLARGED = 760 / PAGE_WIDTH
_TAGS = {"title": "h1", "heading": "h2", "caption": "h3"}


def write_html(parts: list[Part], stream: BinaryIO) -> None:
    title = next(part.text for part in parts if isinstance(part, Paragraph))
    head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    head += f"<title>{_text(title)}</title><style>{_STYLE}</style>"
    shown = list(on_paper(parts))
    elements = [_element(part, at) for at, part in enumerate(shown)]
    headings = {
        at: part.text for at, part in enumerate(shown) if isinstance(part, Paragraph) and part.role == "heading"
    }
    links = "".join(f'<a href="#part{at}">{_text(text)}</a>' for at, text in headings.items())
    elements.insert(min(headings, default=0), f"<nav>{links}</nav>" * bool(links))
    body = "\n".join(elements)
    stream.write(f"<!DOCTYPE html>\n<html><head>{head}</head>\n<body>\n{body}\n</body></html>\n".encode())


def _element(part: Paragraph | Picture | Cells, at: int) -> str:
    if isinstance(part, Paragraph):
        tag, anchor = _TAGS.get(part.role, "p"), f' id="part{at}"' * (part.role == "heading")
        return f'<{tag}{anchor} class="{part.role}" dir="auto">{_text(part.text)}</{tag}>'
    if isinstance(part, Picture):
        source = f"data:image/png;base64,{base64.b64encode(part.png).decode()}"
        size = f'width="{part.width * _ENLARGED:.0f}" height="{part.height * _ENLARGED:.0f}"'
        return f'<img alt="{_text(part.title)}" {size} src="{source}">'
    head, *rows = (_row(part, row) for row in range(len(part.rows)))
    return f'<div class="table"><table><thead>{head}</thead><tbody>{"".join(rows)}</tbody></table></div>'


def _row(cells: Cells, row: int) -> str:
    def cell(at: int) -> str:
        tag, looks = (
            "td" if row else "th",
            ["number"] * cells.are_numbers[at] + ["marked"] * ((row, at) in cells.marked),
        )
        return f'<{tag} dir="auto" class="{" ".join(looks)}">{_text(cells.rows[row][at])}</{tag}>'

    return f"<tr>{''.join(map(cell, range(len(cells.are_numbers))))}</tr>\n"


def _text(text: str) -> str:
    return html.escape(printable(text))
