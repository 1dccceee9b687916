"""Feeds the readers, the typing of cells and the formulas with spoiled input. Each must answer or refuse.

python tests/benchmarks/damaged_inputs.py [CASES [SEED [TRIAL ...]]]
"""

import io
import multiprocessing
import random
import resource
import signal
import sys
import tempfile
import time
import traceback
import warnings
import zipfile
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
import sample_workbooks

import workbench as wb
from workbench.core.arithmetic import NUMBERS
from workbench.core.cells import cell_text, edit_cells, retyped
from workbench.core.column_formulas import computed, parse_formula
from workbench.core.column_functions import COLUMNS
from workbench.core.table import KINDS

MOST_BYTES, MOST_SECONDS = 4 * 2**30, 20
REFUSED = 3
CELLS = [
    *("", " ", "0", "-1", "1,5", "1.234,5", "1e308", "-1e308", "1e999", "1e-999", "9" * 400, "5%", "150%", "€3", "(4)"),
    *("nan", "inf", "N/A", "#DIV/0!", "٣", "²", "½", "１２", "−2", "\0", "\u202e", "İ", "ß", '"', "a,b", "a\nb", "{0}"),
    *("2026-02-30", "0000-01-01", "9999-12-31 24:00", "1/2/3", "31.12.99", "2026-01-31T10:00+25:00", "Jan 2026"),
    *("=", "=1/0", "=price", "=previous(profit)", "=history(price)", "=sum(history(profit))", "=A!b(c = 1)", "[", "]"),
    *("normal(0; -1)", "uniform(2; 1)", "triangular(1)", "normal(1e308; 1e308)", "price: 2", "price: -1", "1; 2; x"),
    *("choice", "chance", "decision", "end", "root", "rest", "price", "Total", "yes", "less", "name", "value", "10000"),
]
CALCULATION = """name,value,low,high,role,unit,whole,options,correlations,start,periods,better
price,25,20,30,choice,€,yes,20; 25,,,3,
volume,6000,4000,9000,,,,,cost: -0.5,,,
cost,normal(15; 1),,,,,,,,,,
profit,=(price - cost) * volume + previous(profit),,,,€,,,,5,,more"""
TREE = """node,type,branch,probability,payoff,next
Launch?,decision,Launch,,-100,Demand
Launch?,decision,Stop,,0,
Demand,chance,Good,0.6,=price*2,
Demand,chance,Bad,0.4,40,
price,assumption,,,150,"""
PAYOFFS = "option,calm,rough\nnone,2,20\nguard,4,13\nprobability,0.7,0.3"
RECORDS = "day,price,region,note\n2026-01-31,1.5,north,a\n2026-02-01,2,south,b\n2026-02-02,-3,north,c"
TABLE = wb.Table(
    {"price": [1.5, None, -2], "region": ["a", "b", None], "day": np.array(["2026", "NaT", "1900"], "M8[D]")}
)
ATOMS = ["price", "region", "day", "[price]", '"a"', '""', '"2026-01-31"', "0", "-1", "2.5", "1e308", "1e18", "5%"]
PYTHON = [
    *("__import__", "lambda", "for", "in", "is", "if", "else", "await", "None", "True", "1j", "...", "f'{1}'", "b'a'"),
    *(
        "_0",
        "_1",
        "_call_abs",
        "_call_sum",
        "_series_0",
        "ａｂｓ",
        "_ｃall_abs",
        ".real",
        ":=",
        "**",
        "//",
        "@",
        "<<",
        "\\",
    ),
    *"()[]{}.,;:=*~&|!#'\"\0\r\t",
    "9" * 400,
]


def spoiled_text(text, chance):
    rows = [line.split(",") for line in text.splitlines()]
    for _ in range(chance.choice([1, 1, 1, 2, 4])):
        row = chance.choice(rows)
        row[chance.randrange(len(row))] = (
            '"' + chance.choice([*CELLS, *chance.choice(rows) * 3]).replace('"', '""') + '"'
        )
    if chance.random() < 0.3:
        rows.insert(chance.randrange(len(rows)), chance.choice(rows)[: chance.choice([1, 2, None])])
    if chance.random() < 0.2:
        rows = chance.sample(rows, chance.randint(1, len(rows)))
    return "\n".join(map(",".join, rows)).encode()


def spoiled_bytes(data, chance):
    at = chance.randrange(len(data))
    piece = chance.choice([chance.randbytes(1), b"", b"9", b"-1", b"99999", b"\xff" * 4, data[at // 2 : at][:20]])
    return data[:at] + piece + data[at + chance.choice([0, 1, len(piece), len(piece)]) :]


def typed_file(sample, read, work_out, chance, folder):
    (path := folder / "typed.csv").write_bytes(text := spoiled_text(sample, chance))
    yield text
    wb.to_json(work_out(read(path)))


def packed_file(chance, folder):
    path = folder / f"packed{chance.choice(['.xlsx', '.xlsx', '.parquet', '.csv', '.json', '.arff'])}"
    if path.suffix == ".json":
        path.write_text('{"rows": [{"a": 1.5, "b": {"c": "\\u00e9", "d": [1, 2]}}, {"a": null, "b": {"c": true}}]}')
    elif path.suffix == ".arff":
        path.write_text("@relation r\n@attribute a numeric\n@attribute b {x,'y z'}\n@data\n1,x\n?,'y z'\n{0 2, 1 x}\n")
    else:
        wb.write_table(TABLE, path)
    write_spoiled(path, path.read_bytes(), chance)
    yield path.suffix
    shown(wb.read_table(path))


def write_spoiled(path, data, chance):
    """Mostly it is a zip's member that is spoiled, since the zip's own checks would catch the rest."""
    if data.startswith(b"PK") and chance.random() < 0.8:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
        name = chance.choice([*members, *[name for name in members if "sheet" in name or "content" in name] * 5])
        with zipfile.ZipFile(path, "w") as archive:
            for each, content in members.items():
                archive.writestr(each, spoiled_bytes(content, chance) if each == name else content)
    else:
        path.write_bytes(spoiled_bytes(data, chance))


def workbook(sample, chance, folder):
    """Read in a process of its own, since the library behind these can end the process that it runs in."""
    write_spoiled(path := folder / f"book.{sample.__name__}", sample(), chance)
    yield path.suffix
    (reader := multiprocessing.get_context("fork").Process(target=read_apart, args=(path,))).start()
    reader.join()
    if reader.exitcode == REFUSED:
        raise wb.Refusal("")
    assert not reader.exitcode, f"the reader ended with status {reader.exitcode}"


def read_apart(path):
    signal.alarm(MOST_SECONDS)
    try:
        shown(wb.read_table(path))
    except wb.Refusal:
        sys.exit(REFUSED)


def shown(table):
    assert all(isinstance(cell_text(column, row), str) for column in table.columns for row in range(len(table))[:9])
    assert table.fingerprint
    return wb.Result("")


def typed_cells(chance, _folder):
    texts = {row: "".join(chance.choices(CELLS, k=chance.choice([1, 1, 2]))) for row in range(chance.randint(1, 3))}
    column, kind = chance.choice(TABLE.columns), chance.choice(list(KINDS))
    yield column.name, texts, kind
    shown(wb.Table([retyped(edit_cells(column, texts), kind)]))


def expression(chance, functions, depth=3):
    if chance.random() < 0.04:
        return chance.choice(PYTHON) + chance.choice(["", *ATOMS, *PYTHON])
    if depth == 0 or chance.random() < 0.3:
        return chance.choice(ATOMS)
    parts = [expression(chance, functions, depth - 1) for _ in range(chance.choice([0, 1, 1, 1, 2, 2, 3, 4]))]
    if chance.random() < 0.6:
        return f"{chance.choice(functions)}({', '.join(parts)})"
    return chance.choice([*"+-*/^<=", " and ", " or ", " <> "]).join(parts)


def column_formula(chance, _folder):
    yield (text := expression(chance, list(COLUMNS.functions), chance.randint(1, 3)))
    formula = parse_formula(TABLE, text)
    shown(wb.Table([computed(TABLE, formula, "answer")]))


def figure_formula(chance, _folder):
    text = expression(chance, [*NUMBERS.functions, "previous", "history", "history"], chance.randint(1, 3))
    yield (text := "=" + text.replace('"a"', "history(price)").replace('""', "0"))
    figures = [{"name": name, "value": 2} for name in TABLE.names]
    wb.to_json(wb.calculate(wb.calculation_of([*figures, {"name": "answer", "value": text}], periods=2)))


TRIALS = {
    **{name: partial(workbook, getattr(sample_workbooks, name)) for name in ("ods", "xls", "xlsb")},
    "table": partial(typed_file, RECORDS, wb.read_table, shown),
    "calculation": partial(typed_file, CALCULATION, wb.read_calculation, wb.calculate),
    "tree": partial(typed_file, TREE, wb.read_decision_tree, wb.decision_tree),
    "payoffs": partial(typed_file, PAYOFFS, wb.read_payoffs, wb.criteria),
    "packed file": packed_file,
    "typed cells": typed_cells,
    "column formula": column_formula,
    "figure formula": figure_formula,
}


def main(cases=3000, seed=0, *names):
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    warnings.simplefilter("error", RuntimeWarning)
    faults = set()
    with tempfile.TemporaryDirectory() as folder:
        for name in ("ods", "xls", "xlsb"):
            Path(folder, f"sound.{name}").write_bytes(getattr(sample_workbooks, name)())
            assert wb.read_table(Path(folder, f"sound.{name}"))["price"].cells()[:3] == [1.5, 3, 4.5]
        for name in names or TRIALS:
            trial, endings, slowest = TRIALS[name], Counter(), 0
            for each in range(seed, seed + cases):
                case = next(steps := trial(random.Random(each), Path(folder)))
                ending, start = "answered", time.perf_counter()
                try:
                    next(steps, None)
                except wb.Refusal:
                    ending = "refused"
                except Exception as error:
                    own = [frame for frame in traceback.extract_tb(error.__traceback__) if "workbench" in frame[0]]
                    ending, place = "raised", str(own[-1:] or (name, error))
                    if place not in faults:
                        faults.add(place)
                        print(f"{name} {each}: {error!r:.150} in {place}\n    {case!r:.450}", flush=True)
                endings[ending] += 1
                slowest = max(slowest, time.perf_counter() - start)
            print(f"{name}: {dict(endings)}, slowest {slowest:.2f} s", flush=True)
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:3]), *sys.argv[3:]))
