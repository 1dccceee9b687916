"""Writes the files that the readers are timed on. Tables are written as other programs write them."""

import gzip
import sqlite3
import zipfile
from contextlib import closing

import pandas as pd

import workbench as wb

_ODF = "urn:oasis:names:tc:opendocument:xmlns"


def write(made, path):
    if isinstance(made, wb.Document):
        return made.save(path)
    (NETWORKS if isinstance(made, wb.Network) else TABLES)["".join(path.suffixes)](made, path)


def _plain(frame):
    """Dates as text, and None for a gap."""
    dates = dict.fromkeys(frame.select_dtypes("datetime"), str)
    return frame.astype(dates).astype(object).where(frame.notna(), None)


def _rows(frame):
    return [list(frame), *_plain(frame).to_numpy().tolist()]


def _xls(frame, path):
    import xlwt

    sheet = (book := xlwt.Workbook()).add_sheet("Rows")
    for at, cells in enumerate(_rows(frame)):
        for column, cell in enumerate(cells):
            sheet.write(at, column, cell)
    book.save(path)


def _ods(frame, path):
    """By hand, since odfpy would take longer than all the readers together."""

    def cell(value):
        if isinstance(value, float):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        text = f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        return text if value else "<table:table-cell/>"

    rows = "".join(f"<table:table-row>{''.join(map(cell, cells))}</table:table-row>" for cells in _rows(frame))
    spaces = " ".join(f'xmlns:{name}="{_ODF}:{name}:1.0"' for name in ("office", "table", "text"))
    body = f'<office:spreadsheet><table:table table:name="Rows">{rows}</table:table></office:spreadsheet>'
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet", zipfile.ZIP_STORED)
        archive.writestr("META-INF/manifest.xml", f'<manifest:manifest xmlns:manifest="{_ODF}:manifest:1.0"/>')
        content = f"<office:document-content {spaces}><office:body>{body}</office:body></office:document-content>"
        archive.writestr("content.xml", content)


def _arff(frame, path):
    def kind(cells):
        if pd.api.types.is_numeric_dtype(cells):
            return "numeric"
        return "string" if cells.nunique() > 100 else "{" + ",".join(map(repr, cells.dropna().unique())) + "}"

    head = "".join(f"@attribute {name} {kind(cells)}\n" for name, cells in frame.items())
    lines = "\n".join(",".join("?" if cell is None else repr(cell) for cell in cells) for cells in _rows(frame)[1:])
    path.write_text(f"@relation rows\n{head}@data\n{lines}\n", "utf-8")


def _sqlite(frame, path):
    with closing(sqlite3.connect(path)) as link:
        frame.to_sql("sales", link, index=False)


def _hugin(network, path):
    parts = ["net { }"]
    for node in network.nodes:
        states = " ".join(f'"{state}"' for state in node.states)
        parts.append(f"node {node.name} {{ states = ({states}); }}")
    for node in network.nodes:
        family = " ".join([node.name, *["|"] * bool(node.parents), *node.parents])
        parts.append(f"potential ({family}) {{ data = {_nested(node.table).replace(',', '')}; }}")
    path.write_text("\n".join(parts))


def _netica(network, path):
    nodes = "".join(
        f"node {node.name} {{ kind = NATURE; discrete = TRUE; states = ({', '.join(node.states)}); "
        f"parents = ({', '.join(node.parents)}); probs = {_nested(node.table)}; }};\n"
        for node in network.nodes
    )
    path.write_text(f"bnet Simulated {{\n{nodes}}};\n")


def _nested(table):
    return str(table.tolist()).replace("[", "(").replace("]", ")")


def _packed(network, path):
    wb.write_network(network, unpacked := path.with_suffix(""))
    path.write_bytes(gzip.compress(unpacked.read_bytes()))


TABLES = {
    ".csv": lambda frame, path: frame.to_csv(path, index=False),
    ".tsv": lambda frame, path: frame.to_csv(path, index=False, sep="\t"),
    ".txt": lambda frame, path: frame.to_csv(path, index=False, sep=";", decimal=",", date_format="%d.%m.%Y"),
    ".parquet": lambda frame, path: frame.to_parquet(path),
    ".json": lambda frame, path: _plain(frame).to_json(path, orient="records"),
    ".jsonl": lambda frame, path: _plain(frame).to_json(path, orient="records", lines=True),
    ".arff": _arff,
    ".sqlite": _sqlite,
    ".xlsx": lambda frame, path: frame.to_excel(path, index=False, engine="xlsxwriter"),
    ".xls": _xls,
    ".ods": _ods,
}
NETWORKS = {
    **dict.fromkeys((".bif", ".xdsl", ".xmlbif"), lambda network, path: wb.write_network(network, path)),
    ".net": _hugin,
    ".dne": _netica,
    ".bif.gz": _packed,
}
