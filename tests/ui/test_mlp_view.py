import numpy as np
import pytest
from PySide6.QtCore import QPoint

import workbench as wb
from workbench.models.neural.mlp.points import made_points
from workbench.ui.neural.mlp.points import new_points


def opened(user, table, **settings):
    project = wb.Document()
    project.add("Rows", table)
    project.show(project.analyse("mlp", "Rows", target=table.names[-1], **{"epochs": 20} | settings).id)
    return user.take(project)[0]


def by_hand(user, name):
    project = wb.open_example("by-hand")
    project.show(project[name].id)
    return user.take(project)[0]


@pytest.fixture
def circles(user):
    return opened(user, made_points("circles", 100))


def step(user, view, count):
    for _ in range(count):
        user.click(view.player.buttons["forward"])


def test_the_figures_by_hand_are_on_the_arrows_and_neurons(user):
    view = by_hand(user, "Back-propagation, 2-2-1")
    step(user, view, 4)
    _inputs, hidden, output = view.diagram.scene.layers
    assert hidden.labels + output.labels == (
        ("0.107659", "0.403830"),
        ("−0.209394", "0.295303"),
        ("0.535997", "−0.569451"),
    )
    assert (output.neurons[0].inside, output.neurons[0].beside) == ("0.498680", "δ 0.125329")
    step(user, view, 1)
    assert "0.508303" in view.player.caption.text()


def test_a_typed_weight_and_input_change_the_pass_where_it_stands(user):
    view = by_hand(user, "Forward, 3-2-1")
    step(user, view, 3)
    user.click(view.diagram, view.diagram.places.arrows[0].line.pointAt(0.2).toPoint())
    user.type("1.4")
    assert "(0.85, 0.38)" in view.player.caption.text()
    user.click(view.diagram, view.diagram.places.boxes[0][0].center().toPoint())
    user.type("0")
    assert "(0.57, 0.5)" in view.player.caption.text()
    user.press("F2")
    user.type("much")
    assert "not a number" in view.problem.text()
    user.control("Z")
    assert view.item.settings["edits"] == []


def test_the_scores_tab_starts_with_the_scores(user, circles):
    circles.tabs.setCurrentIndex(1)
    user.wait()
    assert circles.blocks.isVisible() and circles.blocks.y() < 20 and not circles.diagram.isVisible()


def test_layers_grow_and_shrink(user, circles):
    user.click(circles.diagram.heads.sizers[0][0])
    user.click(circles.add_layer)
    assert [layer.size for layer in circles.diagram.scene.layers] == [2, 7, 8, 4, 1]
    for _ in range(3):
        user.click(circles.drop_layer)
    assert circles.outcome.result.values["layers"] == "2-1" and not circles.drop_layer.isEnabled()


def test_a_change_of_pace_keeps_the_place(user, circles):
    circles.player.slider.setValue(5)
    user.wait()
    weights = circles.diagram.scene.layers[1].weights
    for pace in circles.run.paces:
        circles.pace.setCurrentIndex(at := circles.pace.values.index(pace))
        circles.pace.activated.emit(at)
        user.wait()
        assert circles.player.timeline.pace == pace and np.array_equal(circles.diagram.scene.layers[1].weights, weights)


def test_a_painted_stroke_becomes_rows_of_the_table(user, circles):
    circles.side.brush.setCurrentIndex(3)
    circles.side.brush.activated.emit(3)
    start = circles.side.answer.places(np.array([-3.0]), np.array([3.0]))[0].toPoint()
    user.drag(circles.side.answer, start, start + QPoint(40, 0))
    rows = user.document["Rows"].content.records()[100:]
    assert [row["class"] for row in rows] == ["C"] * 3
    assert (rows[0]["x"], rows[0]["y"]) == pytest.approx((-3, 3), abs=0.1)
    assert circles.diagram.scene.layers[-1].size == 3
    user.control("Z")
    assert len(user.document["Rows"].content) == 100


def test_the_rubber_deletes_the_rows_under_it_but_leaves_two_classes(user):
    table = wb.Table({"x": [0, 1, 2, 8, 9, 5], "y": [0, 3, 1, 9, 6, 5], "class": list("AAABAA")})
    view = opened(user, table)
    view.side.brush.setCurrentIndex(4)
    view.side.brush.activated.emit(4)
    for x, y in ((5.0, 5.0), (8.0, 9.0)):
        user.click(view.side.answer, view.side.answer.places(np.array([x]), np.array([y]))[0].toPoint() + QPoint(4, 4))
    assert user.document["Rows"].content["x"].cells() == [0, 1, 2, 8, 9]
    assert "two classes" in view.problem.text()


def test_points_to_paint_need_no_table_and_suit_other_learners(user):
    new_points(user.window.session)
    user.wait()
    assert user.views[0].side.brush.isVisible()
    assert user.document.run(user.document.analyse("perceptron", "Two blobs").id).values["accuracy"] == 1


def test_the_networks_colour_classes_alike(user):
    table = wb.Table({"x": [0, 1, 2, 8, 9, 7], "y": [0, 3, 1, 9, 6, 5], "class": ["yes"] * 3 + ["no"] * 3})
    charts = opened(user, table).diagram.scene.answer.chart, wb.perceptron(table, target="class").blocks[0]
    for chart in charts:
        colours = {mark.legend.split()[-1]: mark.colour for mark in chart.marks if getattr(mark, "legend", "")}
        assert colours == {"yes": 0, "no": 1}


def test_made_points_become_a_table_with_a_network(user, circles):
    user.click(circles.tools[0])
    user.choose("XOR")
    assert user.document["XOR"].kind == "table" and user.views[0].outcome.result.values["accuracy"] > 0.9


def test_divergence_takes_the_old_network_off_the_screen(user):
    x = np.linspace(0, 1, 50)
    view = opened(user, wb.Table({"x": x, "y": x**2}), activation="linear", optimiser="momentum")
    assert view.side.tabs.tabText(0) == "Fitted curve"
    view.set_setting("rate", 9)
    user.wait()
    assert "diverged" in view.verdict.text.text() and not view.diagram.isVisible() and not view.side.isVisible()


@pytest.mark.parametrize("width", [1, 2, 12])
@pytest.mark.parametrize("target", ["number", "classes"])
def test_any_table_is_drawn_at_every_pace(user, width, target):
    x = np.random.default_rng(0).random((width, 60))
    columns = {f"<x{at}>": column for at, column in enumerate(x)} | ({"k": ["p", "q"] * 30} if width > 2 else {})
    answers = x[0] ** 2 if target == "number" else [str(int(10 * value)) + "s" for value in x[0]]
    view = opened(user, wb.Table(columns | {"y": answers}), hidden=[20], epochs=3)
    assert [len(boxes) for boxes in view.diagram.places.boxes][:2] == [min(width, 8), 8]
    for tab, pace in enumerate(view.run.paces):
        view.side.tabs.setCurrentIndex(tab % 2)
        view.pace.setCurrentIndex(tab)
        view.pace.activated.emit(tab)
        for at in (0, 2, 4, 5):
            view.player.slider.setValue(at)
            user.wait()
            assert not view.grab().isNull() and "nan" not in view.player.caption.text(), pace
        assert (view.diagram.scene.surface is not None) == tab % 2


def test_a_numeric_answer_is_also_given_in_its_own_units(user):
    x = np.linspace(0, 10, 80)
    view = opened(user, wb.Table({"x": x, "y": 1000 + 50 * x}), hidden=[], epochs=300)
    view.diagram.input_set.emit(0, 5.0)
    user.wait()
    user.click(view.player.buttons["last"])
    answer = view.outcome.result.model.predict(wb.Table({"x": [5.0]}))["y"].cell(0)
    assert view.player.caption.text().endswith(f"y is {answer:,.0f}.")


def test_a_network_that_is_changed_in_play_learns_afresh(user, circles):
    circles.player.speed.setCurrentText("½×")
    user.click(circles.player.buttons["play"])
    user.click(circles.add_layer)
    assert circles.player.is_playing and circles.player.step < circles.player.timeline.last_step


def test_a_click_on_the_track_goes_there_and_layers_take_commas(user, circles):
    user.click(circles.player.slider)
    assert circles.player.step == pytest.approx(circles.player.timeline.last_step / 2, abs=1)
    field = user.window.workspace.settings.form.fields["hidden"]
    field.setFocus()
    user.control("A")
    user.type("3,2")
    assert circles.item.settings["hidden"] == [3, 2]
