"""The command line's grammar. A method's options come from its signature."""

import argparse
from functools import partial
from typing import Any

from workbench.core.method import Method
from workbench.core.settings import Parameter
from workbench.core.words import _

_INPUT_HELP = _(
    "A file, a postgresql:// address, a project’s item as project.dwb#name, or an example as example:robbery#name."
)
_OUTPUT_HELP = _("A .csv, .tsv, .xlsx or .parquet file for a table, or .xdsl, .bif or .xmlbif for a network.")
_PLACEHOLDERS = {
    "input": "INPUT",
    "integer": "N",
    "number": "NUMBER",
    "text": "TEXT",
    "mentions": "TEXT",
    "column": "COLUMN",
    "columns": "COLUMN,…",
    "findings": "NODE=STATE",
    "edits": "STEP,INDEX,X,Y",
    "choices": "CHOICE,…",
    "numbers": "NUMBER,…",
    "formula": "FORMULA",
    "labels": "LABEL=NAME",
    "arcs": "FROM>TO",
    "node": "NODE",
    "nodes": "NODE,…",
    "outcome": "NODE=STATE",
    "weights": "NODE=STATE:NUMBER,…",
    "figure": "NAME",
    "figures": "NAME,…",
    "values": "NAME=VALUE",
    "scenarios": "SCENARIO:NAME=VALUE",
}
# Forms that hold one value. An option for any other can be repeated.
_SINGLE = ("input", "integer", "number", "text", "mentions", "column", "choice", "formula", "node", "outcome", "figure")
# The options for reading are kept apart from a method's settings by this.
READING = "reading "


def main_parser() -> argparse.ArgumentParser:
    from importlib.metadata import version

    parser = argparse.ArgumentParser(
        "workbench",
        usage="workbench [FILE ...]\n       workbench COMMAND ...",
        description=_("With no command, opens the window, with any projects, tables or networks that you name."),
    )
    parser.add_argument("--version", action="version", version=version("decision-workbench"))
    commands = parser.add_subparsers(dest="command", required=True, prog="workbench")
    _add_output(commands.add_parser("methods", help=_("List the methods.")))
    _add_output(commands.add_parser("compile", help=_("Compile every method now, so that no first use waits.")))
    show = commands.add_parser("show", help=_("Show what a table, network or project holds."))
    show.add_argument("input", metavar="INPUT", help=_INPUT_HELP)
    _add_output(show)
    _add_reading(show)
    run = commands.add_parser("run", help=_("Run a method. For its settings: workbench run METHOD --help"))
    run.add_argument("method", metavar="METHOD", help=_("One of those that “workbench methods” lists."))
    run.add_argument("input", metavar="INPUT", help=_INPUT_HELP)
    convert = commands.add_parser("convert", help=_("Write a table or a network in another format."))
    convert.add_argument("input", metavar="INPUT", help=_INPUT_HELP)
    convert.add_argument("out", metavar="OUTPUT", help=_OUTPUT_HELP)
    convert.add_argument("--decimal-comma", action="store_true", help=_("Write decimal commas, between semicolons."))
    _add_output(convert)
    _add_reading(convert)
    reload = commands.add_parser("reload", help=_("Read a project’s table from its source again, and save it."))
    reload.add_argument(
        "input", metavar="PROJECT", help=_("project.dwb, or project.dwb#name if it has several tables.")
    )
    reload.add_argument("file", metavar="FILE", nargs="?", help=_("A newer file, to be read in the same way."))
    reload.add_argument("--sheet", metavar="NAME", help=_("The sheet to read, if its name has changed."))
    reload.add_argument("--force", action="store_true", help=_("Go ahead even if edits would be lost."))
    _add_output(reload)
    decide = commands.add_parser("decide", help=_("Add a decision record to a project, and save it."))
    decide.add_argument("input", metavar="PROJECT#NAME", help=_("The item whose advice you are deciding on."))
    decide.add_argument("--choice", default="", metavar="TEXT", help=_("Default: the option that it recommends."))
    decide.add_argument("--reasons", default="", metavar="TEXT", help=_("Why you decided so."))
    _add_output(decide)
    _add_learning(commands)
    report = commands.add_parser("report", help=_("Write a report of a project."))
    report.add_argument("input", metavar="PROJECT", help=_("project.dwb, or project.dwb#name for one item."))
    report.add_argument("out", metavar="OUTPUT", help=_("A .pdf, .docx, .html or .xlsx file."))
    help = _("An item to include. Default: all but the tables.")
    report.add_argument("--item", action="append", default=[], metavar="NAME", help=help)
    report.add_argument("--title", default="", metavar="TEXT", help=_("Default: the project’s name."))
    _add_output(report)
    present = commands.add_parser("present", help=_("Give a project’s scenes on the full screen."))
    present.add_argument("input", metavar="PROJECT", help=_("project.dwb, or an example as example:name."))
    present.add_argument("--scene", type=int, default=1, metavar="N", help=_("The scene to start at."))
    present.add_argument("--screen", default="", metavar="NAME", help=_("Such as HDMI-1. Default: the main one."))
    return parser


def method_parser(method: Method[Any]) -> argparse.ArgumentParser:
    """Settings that are not given are left out, so that a project's saved ones hold."""
    description = f"{method.question} {method.description}"
    guide = " ".join(f"{title}: {text}" for title, text in method.guide.items())
    parser = argparse.ArgumentParser(
        f"workbench run {method.id}", description=description, epilog=guide, allow_abbrev=False
    )
    parser.add_argument("input", metavar="INPUT", help=_literal(f"{method.subject.setting.help} {_INPUT_HELP}"))
    for parameter in method.settings:
        _add_setting(parser, parameter)
    if (kind := method.subject.type.__name__) in ("Payoffs", "Calculation", "DecisionTree", "Model"):
        helps = {"--evidence": _("A finding in a linked network."), "--do": _("An intervention in a linked network.")}
        for flag, help in helps.items():
            parser.add_argument(flag, action="append", metavar="NODE=STATE", default=argparse.SUPPRESS, help=help)
    if kind != "Payoffs":
        help = _("Where to write the rows or the network that it makes, if any.")
        parser.add_argument("--out", metavar="OUTPUT", help=f"{help} {_OUTPUT_HELP}")
    _add_output(parser)
    _add_reading(parser, kind == "Network")
    return parser


def flag_of(setting: str) -> str:
    return "--" + setting.replace("_", "-")


def _add_learning(commands: Any) -> None:
    match = commands.add_parser("match", help=_("Say how a table records a network’s nodes, and save the project."))
    update = commands.add_parser("update", help=_("Update a project’s network from new cases, and save it."))
    for parser in (match, update):
        parser.add_argument("input", metavar="PROJECT#NETWORK", help=_("The name is needed if there are several."))
        parser.add_argument("data", metavar="TABLE", help=_("A row for each case."))
        _add_output(parser)
        _add_reading(parser)
    match.add_argument("--guess", action="store_true", help=_("Accept the guesses for other spellings."))
    for flag, metavar, help in (
        ("--column", "NODE=COLUMN", _("The column that records a node.")),
        ("--means", "NODE=STATE:LABEL", _("The state that a label or a range, such as “over 30”, stands for.")),
        ("--empty", "NODE=STATE", _("The state that an empty cell stands for.")),
    ):
        match.add_argument(flag, action="append", default=[], metavar=metavar, help=help)
    for flag, metavar, kind in (("--worth", "N", float), ("--start", "DATE", str), ("--end", "DATE", str)):
        update.add_argument(flag, metavar=metavar, type=kind, default=argparse.SUPPRESS, help=_("As in learn-tables."))


def _add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help=_("Print one JSON object."))
    parser.add_argument("--all", action="store_true", help=_("Print the working, and every row of every table."))


def _add_reading(parser: argparse.ArgumentParser, is_network: bool = False) -> None:
    def add(group: Any, flag: str, help: str, **options: Any) -> None:
        group.add_argument(flag_of(flag), dest=READING + flag, default=argparse.SUPPRESS, help=help, **options)

    file = partial(add, parser.add_argument_group(_("how to read INPUT, where the reader’s own choice is wrong")))
    file("encoding", _("Such as utf-8 or cp1252."), metavar="NAME")
    if is_network:
        return
    file("sheet", _("The sheet of a workbook, or the list in a JSON file."), metavar="NAME")
    file("separator", _("One character, or tab, or space."), metavar="MARK")
    file("header_row", _("The row with the names, from 1. 0 means none."), metavar="N", type=int)
    file("keep_totals", _("Keep rows that look like totals."), action="store_true")
    file("keep_remarks", _("Keep the lines below the table."), action="store_true")
    file("decimal", _("The decimal mark, for numbers that read two ways."), choices=(".", ","), metavar="MARK")
    file("dates", _("For dates that read two ways."), choices=("day-first", "month-first"))
    file("missing", _("A text that means missing, such as -999."), metavar="TEXT", action="append")
    file("kind", _("number, category, text or date."), metavar="COLUMN=KIND", action="append")
    database = partial(add, parser.add_argument_group(_("if INPUT is a SQLite file or a postgresql:// address")))
    database("table", _("A table or a view."), metavar="NAME")
    database("query", _("A SELECT statement."), metavar="SQL")
    database("limit", _("The most rows to read. Default: a million."), metavar="N", type=int)
    database("sample", _("Draw those rows at random."), action="store_true")


def _add_setting(parser: argparse.ArgumentParser, parameter: Parameter) -> None:
    help = parameter.setting.help
    if parameter.form in ("choice", "choices"):
        help += " " + _("One of: {choices}.").format(choices=", ".join(parameter.choices))
    if default := parameter.setting.unset if parameter.default is None else parameter.default:
        default = ",".join(map(str, default)) if isinstance(default, tuple) else default
        help += " " + _("Default: {default}.").format(default=_("on") if default is True else default)
    options: dict[str, Any] = {"default": argparse.SUPPRESS, "help": _literal(help)}
    if parameter.form == "flag":
        options["action"] = argparse.BooleanOptionalAction
    else:
        options["metavar"] = _PLACEHOLDERS.get(parameter.form, "CHOICE")
        options["action"] = "store" if parameter.form in _SINGLE else "append"
    parser.add_argument(flag_of(parameter.name), **options)


def _literal(help: str) -> str:
    return help.replace("%", "%%")
