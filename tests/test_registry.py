"""Checks that every registered method must pass. A new method is covered without any edit here."""

import contextlib
import csv
import json
import math
import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import workbench as wb
from workbench.core.blocks import Chart
from workbench.core.identity import fingerprint
from workbench.formats.inputs import read_input
from workbench.project.codec import Encoder
from workbench.ui.results.blocks import BlocksView
from workbench.ui.results.chart import ChartView
from workbench.ui.theme import apply_theme, dress

METHODS = wb.all_methods()
ON_TABLES = [method for method in METHODS if method.subject.type is wb.Table]
STEPS = [method for method in METHODS if method.purpose == "step"]
ROWS = 60
# A method that needs a table of a special shape has one here, called by its id. A .json beside it holds settings.
INPUTS = Path(__file__).parent / "inputs"


def each(methods):
    return pytest.mark.parametrize("method", methods, ids=lambda method: method.id)


def needs_its_own_table(method):
    return bool(method.starter) or (INPUTS / f"{method.id}.csv").exists()


def usual_columns():
    random = np.random.default_rng(1)
    kind = random.integers(3, size=ROWS)
    width, height = (random.normal(centres[kind], 1).round(3) for centres in np.array([[0, 8, 4], [0, 1, 9]]))
    sales = (3 * width - height + random.normal(size=ROWS)).round(3)
    return {"sales": sales, "width": width, "height": height, "kind": [("a", "b", "c")[at] for at in kind]}


def required_settings(method, subject):
    """Something that suits for each setting that must be given: a column of its own, a formula, or the table again."""
    if isinstance(subject, wb.Network):
        last = subject.flat.nodes[min(2, len(subject.nodes) - 1)] if subject.nodes else None
        rows = wb.Table(wb.simulate(subject, count=ROWS).table.columns) if last else None
        suiting = {"input": rows, "outcome": last and (last.name, last.states[0])}
        return {parameter.name: suiting[parameter.form] for parameter in method.settings if parameter.required}
    if (path := INPUTS / f"{method.id}.json").exists():
        given = json.loads(path.read_text("utf-8"))
        rows = {p.name: INPUTS / given[p.name] for p in method.settings if p.form == "input" and p.name in given}
        return given | {name: wb.read_table(path) for name, path in rows.items()}
    settings, unused = {}, list(getattr(subject, "columns", ()))
    for parameter in (parameter for parameter in method.settings if parameter.required):
        kinds = parameter.setting.columns or ("number",)
        column = next((column for column in unused if column.kind in kinds), None)
        unused = [other for other in unused if other is not column]
        name = column and column.name
        settings[parameter.name] = {"input": subject, "formula": f"[{name}] > 3"}.get(parameter.form, name)
    return settings


def referring_to(settings, name):
    return {setting: name(value) if isinstance(value, wb.Table) else value for setting, value in settings.items()}


def networks(path):
    """A plain one, a diagram, and one with periods."""
    plain = wb.read_network(path).changed(cases=[wb.Case("Rough", {"Area": "rough"})])
    choice = wb.Node("Insure", ("yes", "no"), (), (), kind="decision")
    cost = wb.Node("Cost", (), ("Insure", "Robbery"), [[-5, -5], [-100, 0]], kind="utility")
    area = plain.nodes[0].changed(later=wb.Later(("Area",), [[0.9, 0.1], [0.2, 0.8]]))
    return plain, wb.Network((*plain.nodes, choice, cost)), wb.Network((area, *plain.nodes[1:]), periods=3)


def answers(method, subject):
    with contextlib.suppress(wb.Refusal):
        return method(subject, **required_settings(method, subject))


@pytest.fixture
def source(method, tmp_path, small_bif):
    if method.subject.type is wb.Network:
        project = wb.Document()
        project.add("input", next(network for network in networks(small_bif) if answers(method, network)))
        project.save(tmp_path / "input.dwb")
        return project.path
    if (path := INPUTS / f"{method.id}.csv").exists():
        return path
    if method.starter:
        project = wb.Document()
        project.add("input", method.starter())
        project.save(tmp_path / "input.dwb")
        return project.path
    columns = usual_columns()
    rows = {
        wb.Table: [list(columns), *zip(*columns.values(), strict=True)],
        wb.Payoffs: [["plant", "boom", "slump"], ["large", 120, -60], ["small", 70, 0], ["probability", 0.4, 0.6]],
    }
    with (path := tmp_path / "input.csv").open("w", newline="") as stream:
        csv.writer(stream).writerows(rows[method.subject.type])
    return path


@pytest.fixture
def subject(method, source):
    if source.suffix == ".dwb":
        return wb.open_project(source)["input"].content
    return read_input(source, method.subject.type.__name__)


@pytest.fixture
def run(method, subject):
    return lambda: method(subject, **required_settings(method, subject))


def content(*values):
    """Everything in them, charts and arrays included, with no reliance on cached fingerprints."""
    encoder = Encoder()
    plain = json.loads(encoder.encode(values))

    def filled(part):
        if isinstance(part, dict) and "member" in part:
            return fingerprint(encoder.arrays[part["member"]])
        if isinstance(part, dict):
            return {key: filled(value) for key, value in part.items()}
        return [filled(value) for value in part] if isinstance(part, list) else part

    return filled(plain)


def whole(result):
    return content(result.verdict, result.blocks, result.warnings, result.model)


@each(METHODS)
def test_it_describes_itself(method):
    assert method.question.endswith("?") and method.title and method.description and len(method.guide) == 3
    assert all(parameter.setting.title and parameter.setting.help for parameter in method.parameters.values())
    assert getattr(wb, method.id.replace("-", "_")) is method


@each(METHODS)
def test_same_seed_same_result_and_inputs_untouched(method, subject, run):
    before = content(subject)
    assert whole(run()) == whole(run())
    assert content(subject) == before


@each(ON_TABLES)
def test_it_declares_the_model_that_it_fits(method, run):
    model = run().model
    assert (model is not None and model.is_grouping) == (method.fits == "groups")
    assert model is not None or method.fits == "nothing" or method.purpose == "lesson"


@each(METHODS)
def test_stepped_equals_plain(method, run):
    if (timeline := run().timeline) is None:
        assert "edits" not in [parameter.form for parameter in method.settings]
        return
    algorithm = timeline.algorithm
    states = [algorithm.start()]
    while not states[-1].finished:
        states.append(algorithm.advance(states[-1], 1))
    assert states[-1].step == timeline.last_step
    assert content(algorithm.frame(states[-1])) == content(algorithm.frame(timeline.end))
    for state in reversed(states):
        assert content(timeline.frame(state.step)) == content(algorithm.frame(state))


@each(METHODS)
def test_command_line_equals_api(method, source, subject, run, command, tmp_path):
    settings = referring_to(
        required_settings(method, subject), lambda rows: wb.write_table(rows, tmp_path / "t.csv")[0]
    )
    settings = {name: "=".join(value) if isinstance(value, tuple) else value for name, value in settings.items()}
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in settings.items()]
    assert command("run", method.id, source, *flags, "--json") == wb.to_json(run())
    assert " ".join(command("run", method.id, source, *flags, "--all").split()).startswith(run().verdict)


@each(METHODS)
def test_save_and_reopen(method, subject, run, tmp_path):
    project = wb.Document()
    item = project.add("input", subject)
    settings = referring_to(required_settings(method, subject), lambda rows: project.add("rows", rows).id)
    if method in STEPS:
        item = project.add_step(project.prepare("input").id, method, **settings)
    elif item.method != method.id:
        item = project.analyse(method.id, "input", **settings)
    project.run(item.id)
    project.save(tmp_path / "p.dwb")
    reopened = wb.open_project(project.path)
    # A step's table is made again from its source, and every other result is in the file.
    assert (reopened.outcome(item.id) is None) == (method in STEPS)
    shown = reopened.run(item.id) if method in STEPS else reopened.outcome(item.id).result
    rerun = reopened.job(item.id).fed(reopened.content_of).run().result
    assert whole(shown) == whole(rerun) and wb.to_json(shown) == wb.to_json(run())
    assert any(parameter.setting.names_column for parameter in method.settings) or whole(shown) == whole(run())


@each([method for method in METHODS if method.isolated])
def test_an_isolated_result_crosses_processes(method, run):
    assert whole(pickle.loads(pickle.dumps(run()))) == whole(run())


@each(METHODS)
@pytest.mark.parametrize("theme", ["light", "dark"])
def test_it_renders(method, run, theme, qtbot):
    apply_theme(theme)
    result, view = run(), BlocksView()
    qtbot.addWidget(view)
    dress(view)
    view.show_blocks(result.blocks, result.warnings)
    view.fold.toggle()
    view.resize(640, view.sizeHint().height())
    view.show()
    assert not view.grab().isNull()
    charts = [block for block in result.blocks if isinstance(block, Chart) and block.prominence != "data"]
    drawn = [len(chart.plot.box.addedItems) for chart in view.findChildren(ChartView)]
    assert sorted(drawn) == sorted(len(chart.marks) for chart in charts)


def with_column(name, cells):
    return lambda columns: columns | {name: cells}


AWKWARD = {
    "no rows": lambda columns: {name: cells[:0] for name, cells in columns.items()},
    "one row": lambda columns: {name: cells[:1] for name, cells in columns.items()},
    "no columns": lambda columns: {},
    "all constant": lambda columns: {name: [cells[0]] * ROWS for name, cells in columns.items()},
    "all missing": lambda columns: {name: [None] * ROWS for name in columns},
    "a constant column": with_column("odd", np.ones(ROWS)),
    "a missing column": with_column("odd", np.full(ROWS, np.nan)),
    "an infinite column": with_column("odd", np.r_[np.inf, -np.inf, np.sin(np.arange(ROWS - 2))]),
    "a huge column": with_column("odd", np.r_[np.nan, 1.7e308 * np.sin(np.arange(ROWS - 1))]),
    "a tiny column": with_column("odd", np.r_[np.nan, 5e-324 * (np.arange(ROWS - 1) % 3)]),
    "an identifier column": with_column("odd", [f"K{at:04}" for at in range(ROWS)]),
    "a date column": with_column("day", np.datetime64("2026-01-01") + np.arange(ROWS) * 37 % 101),
    "other scripts": lambda columns: dict(zip(["売上", "Πλάτος", "ارتفاع", "<b>R&D"], columns.values(), strict=True)),
}


@each(ON_TABLES)
@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_tables_give_a_result_or_a_refusal(method, case):
    table = wb.Table(AWKWARD[case](usual_columns()))
    is_hopeless, is_question = case.startswith(("no ", "one ", "all ")), method.purpose == "question"
    is_question = (is_question or (method.learns and method.purpose == "analysis")) and not needs_its_own_table(method)
    try:
        result = method(table, **required_settings(method, table))
    except wb.Refusal as refusal:
        assert needs_its_own_table(method) or (is_hopeless and re.search("row|column|Predict|“", str(refusal)))
        return
    written = json.dumps(wb.to_json(result), allow_nan=False)
    assert not (is_question and is_hopeless) and not re.search(r"\bnan\b", result.verdict)
    # A step hands on the cells that it is given.
    assert method in STEPS or "Infinity" not in written
    if is_question:
        assert ("odd" in table.names) == any("odd" in warning for warning in result.warnings)


@each(ON_TABLES)
@pytest.mark.parametrize("case", AWKWARD)
def test_every_choice_and_column_gives_a_result_that_can_be_saved_or_a_refusal(method, case):
    table = wb.Table(AWKWARD[case](usual_columns()))
    for parameter in method.settings:
        names = table.names[-2:] if parameter.setting.columns else ()
        for value in parameter.choices if parameter.form in ("choice", "choices") else names:
            with contextlib.suppress(wb.Refusal):
                result = method(table, **required_settings(method, table) | {parameter.name: value})
                assert whole(result) and not re.search(r"\bnan\b", result.verdict)


@each(METHODS)
@pytest.mark.parametrize("wrong", [object(), [None], {1: 2}, math.nan], ids=["object", "list", "dict", "nan"])
def test_a_wrong_argument_is_refused(method, subject, wrong):
    settings = required_settings(method, subject)
    for name in (*method.defaults, "unheard_of"):
        with pytest.raises(wb.Refusal):
            method(subject, **settings | {name: wrong})
    with pytest.raises(wb.Refusal, match=method.subject.type.__name__):
        method(wrong, **settings)


@each(STEPS)
def test_a_step_never_turns_a_training_row_into_a_test_row(method):
    table = wb.split(wb.Table(usual_columns()), test_share=0).table
    assert set(method(table, **required_settings(method, table)).table["Part"].cells()) == {"training"}


@each([method for method in ON_TABLES if method.purpose not in ("look", "step") and not needs_its_own_table(method)])
def test_a_model_answers_for_unseen_categories_and_says_so(method, run):
    if (model := run().model) is None:
        assert method.purpose == "lesson" or not method.learns
        return
    answers = model.predict(wb.Table(usual_columns() | {"kind": ["never seen"] * ROWS}))
    assert len(answers) == ROWS and not answers.columns[0].missing.any()
    assert any("kind" in note for note in answers.notes) == any(each.name == "kind" for each in model.inputs)


ODD_NAMES = ("売上", "Πλάτος = 1", "<b>R&D")
SMALLEST = {
    wb.Payoffs: lambda size: wb.Payoffs(ODD_NAMES[:size], ODD_NAMES[:size], ((0,) * size,) * size),
    wb.Network: lambda size: wb.Network(
        tuple(wb.Node(n, ODD_NAMES[:size], (), np.eye(size)[0]) for n in ODD_NAMES[:size])
    ),
}


@each([method for method in METHODS if method.subject.type in SMALLEST])
def test_other_inputs_may_be_tiny_constant_or_in_any_script(method):
    with pytest.raises(wb.Refusal):
        method(nothing := SMALLEST[method.subject.type](0), **required_settings(method, nothing))
    for size in (1, 3):
        result = answers(method, SMALLEST[method.subject.type](size))
        # A look may need more than these have, such as an arrow or a decision.
        if method.purpose == "question" or result:
            written = json.dumps(wb.to_json(result), allow_nan=False, ensure_ascii=False)
            assert not re.search(r"\bnan\b", result.verdict)
            assert method.purpose != "question" or all(name in written for name in ODD_NAMES[:size])


def test_listing_the_methods_imports_no_heavy_library():
    program = "import sys, workbench; workbench.all_methods(); print(*sys.modules)"
    imported = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"nashpy", "numba", "pandas", "scipy", "sklearn", "statsmodels"} & {*imported}
