import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication

import workbench as wb
from workbench.ui import questions
from workbench.ui.network.arrows import Arc
from workbench.ui.network.matching import MatchDialog, Matches

SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier
PLACES = {"Area": (0, 0), "Biometrics": (260, 0), "Robbery": (130, 120)}


@pytest.fixture
def view(user, small_bif):
    project = wb.Document()
    project.add("Branch", wb.read_network(small_bif).moved(PLACES))
    project.show("Branch")
    (shown,) = user.take(project)
    shown.canvas.look_from(1, shown.canvas.boxes["Robbery"].pos())
    return shown


def double_click(user, canvas, point):
    user.qtbot.mouseDClick(canvas.viewport(), Qt.MouseButton.LeftButton, pos=point)
    user.wait()


def pull_arrow(user, canvas, node, to):
    user.qtbot.mouseMove(canvas.viewport(), canvas.point_of(node))
    user.drag(canvas.viewport(), canvas.mapFromScene(canvas.boxes[node].port), to)


def select(user, canvas, *nodes):
    for at, node in enumerate(nodes):
        user.click(canvas.viewport(), canvas.point_of(node), CONTROL if at else Qt.KeyboardModifier.NoModifier)


def fill(user, view, *texts):
    view.inspector.table.grid.setFocus()
    for text in texts:
        user.type(text, "Tab")


def test_the_oil_wildcatter_is_drawn_and_solved(user):
    user.control("B")
    (view,) = user.views
    canvas = view.canvas
    double_click(user, canvas, QPoint(150, 60))
    for text in ("Oil", "dry", "wet", "soaking"):
        user.type(text)
    fill(user, view, "0.5", "30%", "1/5")
    oil = view.network.nodes[0].id
    pull_arrow(user, canvas, oil, QPoint(400, 60))
    for text in ("Seismic", "closed", "open", "diffuse"):
        user.type(text)
    QGuiApplication.clipboard().setText("0.1\t0.3\t0.6\n0.3\t0.4\t0.3\n0.5\t0.4\t0.1\n")
    user.click_cell(view.inspector.table.grid, 0, 1)
    user.control("V")
    for key, name in (("D", "Drill"), ("U", "Payoff")):
        canvas.setFocus()
        user.press(key)
        user.type(name)
    _oil, seismic, drill, payoff = view.network.by_id
    select(user, canvas, seismic, drill, payoff)
    user.press("C")
    pull_arrow(user, canvas, oil, canvas.point_of(payoff))
    double_click(user, canvas, canvas.point_of(payoff))
    user.click_cell(view.inspector.table.grid, 0, 2)
    fill(user, view, "-70", "50", "200")
    # Raiffa's 22.5, before the test's cost of 10.
    assert canvas.boxes[payoff].readout.amounts == pytest.approx([32.5])
    assert canvas.boxes[drill].readout.amounts == pytest.approx([20, 0])
    user.click(view.ask)
    user.choose("Open in the decision panel", "Drill")
    assert user.views[1].outcome.result.values["winners"] == ("do it",)


def test_a_cycle_is_refused_while_it_is_being_drawn(user, view):
    objections = []
    view.canvas.objected.connect(objections.append)
    pull_arrow(user, view.canvas, "Robbery", view.canvas.point_of("Area"))
    assert "cycle" in objections[-1] and "cycle" in view.problem.text() and len(view.canvas.arrows) == 3


def test_a_row_counts_once_it_adds_up(user, view):
    double_click(user, view.canvas, view.canvas.point_of("Area"))
    user.type("0.6", "Tab")
    assert view.network.nodes[0].table.tolist() == [0.6, 0.4]
    user.click_cell(view.inspector.states, 2, 0)
    user.type("mixed")
    editor = view.inspector.table
    user.click_cell(editor.grid, 0, 2)
    user.type("0.25")
    assert "1.25" in editor.hint.text() and view.network.nodes[0].table.tolist() == [0.6, 0.4, 0]
    select(user, view.canvas, "Robbery")
    assert "“Area”" in view.drafts.text()
    select(user, view.canvas, "Area")
    user.click(editor.complement)
    assert view.network.nodes[0].table.tolist() == [0.35, 0.4, 0.25]
    user.control("Z")
    user.click(editor.normalise)
    assert view.canvas.boxes["Area"].readout.beliefs == pytest.approx([0.48, 0.32, 0.2])


def test_a_table_becomes_noisy_or_a_formula(user, view):
    double_click(user, view.canvas, view.canvas.point_of("Robbery"))
    editor = view.inspector.table
    editor.way.picked.emit("noisy")
    user.click_cell(editor.grid, 0, 2)
    user.type("0.5")
    assert view.network.node("Robbery").table[0, 1, 1] == pytest.approx(0.5 * 0.8)
    editor.way.picked.emit("formula")
    user.wait()
    editor.formula.setText('Area = "rough"')
    editor.formula.setModified(True)
    user.press("Return")
    assert view.canvas.boxes["Robbery"].readout.beliefs == pytest.approx([0.3, 0.7])


def test_arrows_are_selected_reversed_and_deleted(user, view):
    canvas, before = view.canvas, view.canvas.boxes["Robbery"].readout.beliefs
    middle = canvas.mapFromScene(canvas.arrows[Arc("Area", "Biometrics")].path().pointAtPercent(0.5))
    user.click(canvas.viewport(), middle)
    canvas.menu_wanted.emit(None, canvas.mapToScene(middle), QPoint())
    user.choose("Reverse")
    assert Arc("Biometrics", "Area") in canvas.arrows and canvas.boxes["Robbery"].readout.beliefs == pytest.approx(
        before
    )
    user.click(canvas.viewport(), middle)
    user.press("Delete")
    assert len(canvas.arrows) == 2


def test_nodes_are_copied_aligned_and_deleted(user, view):
    select(user, view.canvas, "Biometrics", "Robbery")
    user.control("C")
    user.control("V")
    assert view.network.names[3:] == ("Biometrics (2)", "Robbery (2)") and len(view.canvas.selection) == 2
    view.canvas.menu_wanted.emit(None, view.canvas.boxes["Area"].pos(), QPoint())
    user.choose("Align", "Left")
    assert len({round(view.canvas.boxes[id].place.left()) for id in view.canvas.selection}) == 1
    view.canvas.setFocus()
    user.press("Delete")
    assert len(view.network.nodes) == 3


def test_an_uncertain_finding_is_saved_as_a_case_and_compared(user, view, monkeypatch):
    view.canvas.menu_wanted.emit(view.canvas.boxes["Area"], view.canvas.boxes["Area"].pos(), QPoint())
    user.choose("Uncertain")
    for line, text in zip(user.dialog.lines, ("30%", "0.7"), strict=True):
        line.setText(text)
    user.click(user.dialog.go)
    shown = view.canvas.boxes["Area"].readout
    assert (shown.finding, shown.beliefs, shown.priors) == (
        "likelihoods",
        pytest.approx([0.5, 0.5]),
        pytest.approx([0.7, 0.3]),
    )
    monkeypatch.setattr("workbench.ui.network.asking.ask_text", lambda *asked: "Rumour")
    user.click(view.cases)
    user.choose("Save")
    user.click(view.clear)
    user.click(view.cases)
    user.choose("Compare")
    assert "Rumour" in str(wb.to_json(user.views[1].outcome.result))
    user.click(view.cases)
    user.choose("Rumour")
    assert view.canvas.boxes["Area"].readout.finding == "likelihoods"


def test_bayes_theorem_takes_the_selection_and_follows_findings(user, view):
    select(user, view.canvas, "Biometrics", "Robbery")
    user.click(view.ask)
    user.choose("Bayes' theorem")
    view.asking.pick("Area", 1, False)
    user.wait()
    assert f"{100 * 0.9 * 0.1 / (0.9 * 0.1 + 0.1 * 0.2):.3g}%" in user.views[1].verdict.text.text()
    assert user.window.workspace.settings.form.fields["hypothesis"].box.currentText() == "Biometrics = yes"


def test_separated_nodes_fade_and_strong_arrows_thicken(user, view):
    view.attempt(lambda document: document.disconnect("Branch", "Area", "Biometrics"))
    for layer in ("What can tell", "Strength"):
        user.click(view.show_menu)
        user.choose(layer)
    select(user, view.canvas, "Area")
    assert view.canvas.boxes["Biometrics"].opacity() < 1
    user.click(view.canvas.viewport(), view.canvas.point_of("Robbery", 0))
    assert view.canvas.boxes["Biometrics"].opacity() == 1
    widths = [view.canvas.arrows[Arc(parent, "Robbery")].pen().widthF() for parent in ("Area", "Biometrics")]
    assert widths[0] > widths[1]


def test_a_finding_is_made_in_the_period_on_show(user, view):
    select(user, view.canvas, "Area")
    user.press("C", SHIFT)
    double_click(user, view.canvas, view.canvas.point_of("Area"))
    for text in ("1", "0"):
        user.type(text)
    view.period.setValue(3)
    user.click(view.canvas.viewport(), view.canvas.point_of("Area", 1))
    view.period.setValue(0)
    assert view.item.settings["evidence"] == {"Area@3": "rough"} and view.canvas.boxes["Area"].readout.beliefs == [0, 1]


def test_every_question_opens_beside_its_network(user, view):
    user.document.add("Cases", wb.simulate(view.network).table)
    for method in (method for method in questions.methods("look") if method.subject.type is wb.Network):
        view.asking.ask(method)
        user.wait()
        assert user.views[1].item.method == method.id and user.views[1].outcome and not user.window.grab().isNull()


def test_the_modelling_cycle_leads_to_an_updated_network(user, view):
    user.document.add("Seen", wb.Table({"Area": ["rough"] * 10}))
    view.asking.ask(wb.learn_tables)
    user.wait()
    form = user.window.workspace.settings.form
    assert ["✓" in heading.text() for heading in form.headings] == [False, True, True, True, False]
    form.fields["worth"].edited.emit(10, None)
    user.wait()
    user.click(user.views[1].keep)
    assert user.views[0].canvas.boxes["Area"].readout.beliefs == pytest.approx([0.35, 0.65])


def test_closing_the_panel_brings_back_what_it_pushed_out_of_view(user, view):
    canvas = view.canvas
    canvas.pan(QPoint(0, canvas.viewport().height() - 80 - canvas.point_of("Robbery").y()))
    view.attempt(lambda project: project.add_node("Branch", "Top", at=(0, canvas.mapToScene(0, 60).y())))
    user.wait()
    view.inspect("Robbery")
    assert canvas.point_of(view.network.node("Top").id).y() < 0
    view.inspector.closed.emit()
    assert canvas.point_of(view.network.node("Top").id).y() > 0


def test_a_column_widens_for_a_long_figure(user, view):
    view.attempt(lambda project: project.add_node("Branch", "Loss", kind="utility"))
    user.wait()
    view.inspect(view.network.node("Loss").id)
    view.attempt(lambda project: project.set_row("Branch", "Loss", -400_000_000))
    user.wait()
    grid = view.inspector.table.grid
    assert grid.columnWidth(0) > grid.fontMetrics().horizontalAdvance("−400,000,000")


def test_an_export_keeps_the_layout_and_says_what_it_leaves_out(user, view, tmp_path):
    user.click(view.canvas.viewport(), view.canvas.point_of("Area", 1))
    user.will_choose(tmp_path / "out")
    user.control("E", shift=True)
    places = wb.read_network(tmp_path / "out.xdsl").positions
    assert places["Biometrics"][0] - places["Area"][0] == 260 and "findings" in user.window.messages.message.text()


def test_an_untidy_table_is_matched_to_the_network_and_learned_from(user):
    project = wb.Document()
    nodes = [wb.Node("Load", ("low", "high"), (), [0.5, 0.5]), wb.Node("Staffing", ("short", "full"), (), [0.5, 0.5])]
    project.add("Ward", wb.Network(nodes))
    project.add("Log", wb.Table({"Beds": range(30), "staff_level": ["Short-staffed", "OK", "OK"] * 10}))
    learning = project.analyse("learn-tables", "Ward", data="Log", worth=0).id
    project.show(learning)
    (view,) = user.take(project)
    user.click(view.window().findChild(Matches).open)
    dialog = view.window().findChild(MatchDialog)
    dialog.source.picked.emit("Beds")
    dialog.fields["low"].setText("under 6")
    dialog.fields["high"].setText("over 2")
    dialog.fields["high"].editingFinished.emit()
    assert "do not overlap" in dialog.problem.text()
    dialog.fields["high"].setText("6+")
    dialog.fields["high"].editingFinished.emit()
    dialog.list.setCurrentItem(dialog.list.topLevelItem(1))
    dialog.fields["OK"].picked.emit("full")
    user.click(dialog.go)
    assert [node.table[0] for node in view.outcome.result.model.network.nodes] == pytest.approx([0.2, 1 / 3])
