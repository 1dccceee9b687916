"""Freezes the present format: a project that holds everything, a statement of its contents, and the stored names.

    python -m tests.project.formats.freeze

Once a format is released, its files here never change. A later format gets files of its own beside them.
"""

import json
import sys
import tempfile
from pathlib import Path

import workbench as wb
from workbench.project.file import VERSION

from .everything import build
from .names import setting_ranges, stored_names
from .statement import statement_of, stored_in


def tags_in(part: object) -> set[str]:
    if isinstance(part, dict):
        return {f"<{part.get('type')}>"}.union(*map(tags_in, part.values()))
    return set().union(*map(tags_in, part)) if isinstance(part, list) else set()


def left_out(path: Path) -> list[str]:
    stored = stored_in(path)
    parts = [part for item in stored["items"] for part in (item, *item["steps"])]
    methods = {method.id: method for method in wb.all_methods()}
    forms = {each.form for method in methods.values() for each in method.settings}
    forms -= {methods[p["method"]].parameters[n].form for p in parts for n, value in p["settings"].items() if value}
    tags = {name.partition(".")[0] for name in stored_names() if name.startswith("<")} - tags_in(stored)
    unsaved = [f"the result of {item['name']}" for item in stored["items"] if item["method"] and not item["outcome"]]
    return sorted([*(methods.keys() - {part["method"] for part in parts}), *forms, *tags, *unsaved])


def main() -> str | None:
    path = Path(__file__).with_name(f"{VERSION}.dwb")
    with tempfile.TemporaryDirectory() as folder:
        project = build(Path(folder))
    statement = statement_of(project) | {"ranges": setting_ranges()}
    path.with_suffix(".json").write_text(json.dumps(statement, ensure_ascii=False) + "\n", "utf-8")
    path.with_suffix(".txt").write_text("".join(f"{name}\n" for name in sorted(stored_names())), "utf-8")
    project.save(path)
    return f"Written, but without: {', '.join(lacking)}" if (lacking := left_out(path)) else None


if __name__ == "__main__":
    sys.exit(main())
