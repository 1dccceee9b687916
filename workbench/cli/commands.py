"""Runs one command and prints its result. Refused input exits with 2."""

import io
import json
import locale
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from workbench.cli.arguments import READING, flag_of, main_parser, method_parser
from workbench.core.compiling import interpret_small_work
from workbench.core.errors import Refusal
from workbench.core.export import to_json
from workbench.core.numbers import Marks, use_marks
from workbench.core.result import Result
from workbench.core.words import _
from workbench.models.registry import find_method, load_kernels

# About what loading numba costs.
INTERPRETED_SECONDS = 0.3


def run_command(arguments: list[str]) -> int:
    _adopt_locale()
    interpret_small_work(INTERPRETED_SECONDS)
    try:
        if arguments[0] == "present":
            return _present(arguments)
        result, options = _result(arguments)
    except Refusal as refusal:
        from workbench.cli.terminal import on_one_line

        flag = f" ({flag_of(refusal.setting)})" if refusal.setting else ""
        print(on_one_line(f"{refusal}{flag}"), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    try:
        print(_written(result, options), flush=True)
    except BrokenPipeError:
        # The reader, such as head, has seen enough. Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _present(arguments: list[str]) -> int:
    typed = main_parser().parse_args(arguments)
    from workbench.cli.sources import project_in
    from workbench.ui.presenting.opening import present

    if not (opened := project_in(typed.input)):
        raise Refusal(_("A talk is given from a project: give a .dwb file."))
    return present(opened[0], arguments[1:], typed.scene, typed.screen)


def _result(arguments: list[str]) -> tuple[Result, dict[str, Any]]:
    is_run = arguments[0] == "run" and arguments[1:] and not arguments[1].startswith("-")
    method = find_method(arguments[1]) if is_run else None
    typed = vars(method_parser(method).parse_args(arguments[2:]) if method else main_parser().parse_args(arguments))
    reading = {name.removeprefix(READING): typed.pop(name) for name in list(typed) if name.startswith(READING)}
    options = {name: typed.pop(name, None) for name in ("command", "input", "out", "json", "all")}
    if method:
        from workbench.cli.running import run_and_write

        return run_and_write(method, options["input"], typed, reading, options["out"]), options
    from workbench.cli.converting import convert, decide, reload, report
    from workbench.cli.networks import match, update
    from workbench.cli.showing import list_methods, show

    commands: dict[str, Callable[[], Result]] = {
        "methods": list_methods,
        "compile": _compile,
        "show": lambda: show(options["input"], options["all"], reading),
        "convert": lambda: convert(options["input"], options["out"], reading, typed["decimal_comma"]),
        "decide": lambda: decide(options["input"], typed["choice"], typed["reasons"]),
        "match": lambda: match(options["input"], reading, **typed),
        "update": lambda: update(options["input"], reading, **typed),
        "report": lambda: report(options["input"], options["out"], typed["item"], typed["title"]),
        "reload": lambda: reload(options["input"], typed["file"], typed["sheet"], typed["force"]),
    }
    return commands[options["command"]](), options


def _compile() -> Result:
    load_kernels()
    return Result(_("Every method is compiled for this computer."))


def _written(result: Result, options: dict[str, Any]) -> str:
    if options["json"]:
        return json.dumps(to_json(result), allow_nan=False)
    from workbench.cli.terminal import to_text

    return to_text(result, options["all"])


def _adopt_locale() -> None:
    with suppress(locale.Error):
        locale.setlocale(locale.LC_NUMERIC, "")
    conventions = locale.localeconv()
    decimal = conventions["decimal_point"]
    use_marks(Marks(decimal, conventions["thousands_sep"] or ("," if decimal == "." else " ")))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
