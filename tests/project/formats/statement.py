"""What a project holds, as plain values. The codec has no part in these, so they can be set against its work."""

import json
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec
import numpy as np
import pytest

import workbench as wb
from workbench.core.model import Model
from workbench.project.standing import figures_of, with_links

ROWS_STATED = 6


def statement_of(project: wb.Document) -> dict:
    """As the API gives it, by names."""
    items = {item.name: _item(project, item) for item in project.project.items}
    scenes = [[scene.title, scene.caption, [project[id].name for id in scene.items]] for scene in project.scenes]
    return _plain({"shown": [project[id].name for id in project.shown], "scenes": scenes, "items": items})


def stored_in(path: Path) -> dict:
    """The file's own JSON, with each array's bytes in its place."""
    with zipfile.ZipFile(path) as archive:

        def filled(part: dict) -> dict:
            return part | {"member": archive.read(part["member"])} if "dtype" in part else part

        return json.loads(archive.read("project.json"), object_hook=filled)


def losses(then: object, now: object, place: str = "", slack: float = 0) -> Iterator[str]:
    """Where `now` lacks something of `then`, or differs. It may have more keys."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key, part in then.items():
            yield from losses(part, now[key], f"{place}/{key}", slack) if key in now else [f"{place}/{key} is gone"]
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for at, pair in enumerate(zip(then, now, strict=True)):
            yield from losses(*pair, f"{place}/{at}", slack)
    elif now != (pytest.approx(then, rel=slack, abs=slack) if isinstance(then, float) else then):
        yield f"{place} was {then!r:.100}, and is {now!r:.100}"


def _item(project: wb.Document, item) -> dict:
    stated = {"kind": item.kind, "notes": item.notes, "source": item.source and project[item.source].name}
    if item.method:
        stated |= _settings(project, item)
    if item.steps is not None:
        stated["steps"] = [_settings(project, step) for step in item.steps]
    if item.gives(wb.Table):
        stated["columns"] = _columns(project.content(item.id, wb.Table), None)
    elif item.kind == "network":
        stated["nodes"] = [[n.label, n.kind, n.states, n.parents, n.table, n.note] for n in item.content.nodes]
    elif item.kind in ("calculation", "tree") and project.outcome(item.id).result:
        stated["figures"] = {title: value for _key, title, value, _more in figures_of(with_links(project, item))}
    if item.method or item.kind == "record":
        outcome = project.outcome(item.id)
        stated["result"] = outcome and (_result(outcome.result) if outcome.result else outcome.refusal)
        if item.kind == "analysis" and outcome and outcome.result and (model := outcome.result.model):
            stated["predictions"] = _columns(model.predict(rows_for(project, item)), ROWS_STATED)
    # A record's review is written afresh, in the words of the day.
    if item.kind == "record":
        stated["result"] = {name: outcome.result.values[name] for name in ("choice", "date", "reasons", "moved")}
    return stated


def rows_for(project: wb.Document, analysis) -> wb.Table:
    return project.content(analysis.source if project[analysis.source].gives(wb.Table) else "Cases", wb.Table)


def _settings(project: wb.Document, item) -> dict:
    arguments = project.job(item.id).fed(project.content_of).arguments()
    inputs = {
        name: project[item.settings[name]].name for name, v in arguments.items() if isinstance(v, wb.Table | Model)
    }
    return {"method": item.method, "settings": arguments | inputs}


def _result(result: wb.Result) -> dict:
    plain = wb.to_json(result)
    tables = {name: [len(rows), rows[:2]] for name, rows in plain["tables"].items()}
    return plain | {"tables": tables, "blocks": [block.title for block in result.blocks]}


def _columns(table: wb.Table, rows: int | None) -> list:
    return [[c.name, c.kind, c.role, c.labels if c.ordered else None, c.cells()[:rows]] for c in table.columns]


def _plain(value: object) -> object:
    def stand_in(part: object) -> object:
        if isinstance(part, msgspec.Struct | Mapping):
            return dict(part) if isinstance(part, Mapping) else msgspec.structs.asdict(part)
        return part.tolist() if isinstance(part, np.ndarray | np.generic) else str(part)

    return json.loads(json.dumps(value, default=stand_in))
