import re

import pytest
from PySide6.QtCore import Qt

import workbench as wb
from workbench.models.neural.mlp.points import made_points
from workbench.project.rehearsal import Rehearsal
from workbench.project.talk_editor import staged
from workbench.ui.preferences import Preferences
from workbench.ui.presenting import handout, scenes
from workbench.ui.presenting.handout import write_handout
from workbench.ui.presenting.stage import Stage
from workbench.ui.tree.layout import Spot


@pytest.fixture
def talk(linked):
    linked.add_scene("Welcome", "Only <b>words</b>")
    linked.observe("Branch", "Area", "calm")
    linked.add_scene("A calm area", "Which defence?", ["Branch", "Defence"], hides_answer=True)
    linked.observe("Branch", "Area", None)
    linked.add("Points", wb.Table({"x": [0, 1, 2, 10, 11, 12, 5, 7], "y": [0, 1, 0, 5, 6, 5, 2, 9]}))
    linked.add_scene("Steps", "", linked.analyse("kmeans", "Points", groups=2).id, step=0, last_step=2)
    linked.add_scene("Any area", "", "Defence")
    return linked


@pytest.fixture
def give(qtbot, tmp_path):
    def given(project):
        made = Stage(Rehearsal(project.snapshot()), Preferences(tmp_path))
        qtbot.addWidget(made)
        made.resize(820, 570)
        made.show()

        def press(*keys):
            for key in keys:
                qtbot.keyClick(made, key)
            qtbot.waitUntil(lambda: not made.session.background.activities, timeout=120_000)

        made.press = press
        press()
        return made

    return given


@pytest.fixture
def stage(talk, give):
    return give(talk)


@pytest.fixture
def rollback(give):
    project = wb.open_example("wildcatter-tree")
    project.add_scene("Roll it back", "", "Test, then drill?", step=0, last_step=99)
    stage = give(project)
    return stage, next(iter(stage.live.panes.values())).view


def advice(stage):
    return [*stage.live.panes.values()][-1].view.verdict.text.text()


def test_clicks_reveal_then_step_then_move_on(stage):
    assert stage.words.text() == "Only <b>words</b>" and stage.live.isHidden()
    stage.press(Qt.Key.Key_Space)
    assert advice(stage) == "What do you expect?"
    stage.press(Qt.Key.Key_Right)
    assert advice(stage).startswith("Choose “none”")
    stage.press(Qt.Key.Key_Right)
    assert stage.live.player.step == 0
    stage.press(Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_Left)
    assert (stage.at, stage.live.player.step) == (2, 1)
    stage.press(Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_Right)
    assert stage.position.text() == "4 / 4" and advice(stage).startswith("Choose “biometrics”")


def test_a_scene_is_live_and_can_be_reset_and_the_project_is_untouched(stage, talk):
    before = talk.project
    stage.press(Qt.Key.Key_End)
    with stage.session.editing() as document:
        document.set_assumption("Defence", "Loss", 10)
    stage.press()
    assert advice(stage).startswith("Choose “none”")
    stage.press(Qt.Key.Key_R)
    assert advice(stage).startswith("Choose “biometrics”")
    assert talk.project is before and stage.rehearsal.path is None


def test_scenes_are_saved_reordered_and_outlive_a_deleted_node(talk, tmp_path):
    talk.move_scene(0, 3)
    talk.change_scene(0, title="Calm")
    talk.remove_scene(1)
    talk.save(tmp_path / "p.dwb")
    project = wb.open_project(talk.path)
    assert [scene.title for scene in project.scenes] == ["Calm", "Any area", "Welcome"]
    assert staged(project.project, project.scenes[0])["Branch"].settings["evidence"]
    project.delete_nodes("Branch", ["Area"])
    assert not staged(project.project, project.scenes[0])["Branch"].settings["evidence"]
    with pytest.raises(wb.Refusal, match="cannot hold"):
        project.change_scene(0, step="first")


def test_the_window_adds_edits_and_starts_scenes(user, monkeypatch, qtbot):
    started = []
    monkeypatch.setattr(scenes, "present_copy", lambda snapshot, *_rest: started.append(Rehearsal(snapshot).scenes))
    user.click(user.window.start_page.examples["warehouse"])
    user.window.commands["scene"].trigger()
    user.window.session.show(user.window.session.document.talk.id)
    (view,) = user.views
    view.caption.setPlainText("Build or rent?")
    user.click(view.present)
    qtbot.waitUntil(lambda: bool(started))
    assert [(scene.caption, len(scene.items)) for scene in started[0]] == [("Build or rent?", 1)]


def test_a_project_without_scenes_says_how_to_add_one(command):
    assert "Add a scene" in command("present", "example:warehouse", status=2)


def test_hiding_the_answer_during_the_steps_still_asks_the_question(stage):
    stage.go_to(2)
    stage.press()
    (pane,) = stage.live.panes.values()
    assert not pane.view.verdict.isVisible()
    stage.press(Qt.Key.Key_H)
    assert pane.view.verdict.isVisible() and advice(stage) == "What do you expect?"


def test_a_hidden_tree_keeps_its_probabilities_and_shows_no_choice():
    project = wb.open_example("wildcatter-tree")
    project.add_scene("Vote", "", "Test, then drill?", hides_answer=True)
    rehearsal = Rehearsal(project.snapshot()).prepare_scenes()
    rehearsal.stage(rehearsal.scenes[-1])
    nodes = rehearsal.outcome("Test, then drill?").draft.tables["nodes"]
    assert pytest.approx(0.24) in nodes["probability"].cells()
    assert nodes["best"].missing.all() and nodes["reach"].missing.all() and nodes["value"].cell(0) is None


def test_until_the_last_step_only_what_the_step_draws_is_shown(stage):
    stage.go_to(2)
    stage.press()
    (pane,) = stage.live.panes.values()
    parts = pane.view.blocks.main.parts
    shown = {name for (_kind, name), part in parts.items() if part.isVisible()}
    assert shown and shown <= {block.name for block in stage.live.player.frame.blocks} and len(shown) < len(parts)
    stage.live.player.slider.setValue(stage.live.player.slider.maximum())
    stage.press()
    assert all(part.isVisible() for part in parts.values())


def test_each_scene_keeps_its_own_settings_until_it_is_retaken(talk, tmp_path):
    def groups(project, at):
        rehearsal = Rehearsal(project.snapshot()).prepare_scenes()
        rehearsal.stage(rehearsal.scenes[at])
        assert rehearsal.next_job(id) is None
        return len(rehearsal.run(id).tables["summary"])

    (id,) = talk.scenes[2].items
    talk.set(id, groups=3)
    talk.add_scene("Three", "", id)
    talk.save(tmp_path / "p.dwb")
    project = wb.open_project(talk.path)
    assert (groups(project, 2), groups(project, 4)) == (2, 3)
    project.retake_scene(2)
    assert groups(project, 2) == 3 and project.scenes[2].last_step == 2


def test_a_long_run_is_stepped_then_played_at_the_pace_of_its_scene(user, give):
    project = wb.Document()
    project.add("Points", made_points("xor", 40))
    project.show(project.analyse("mlp", "Points", target="class", hidden=[2], epochs=40).id)
    (view,) = user.take(project)
    view.pace.setCurrentIndex(view.pace.values.index("backward"))
    view.pace.activated.emit(view.pace.currentIndex())
    view.player.slider.setValue(2)
    user.wait()
    user.window.commands["scene"].trigger()
    project.add_scene("The end")
    stage = give(project)
    player, last = stage.live.player, view.player.slider.maximum()
    assert (player.caption.text(), player.slider.maximum()) == (view.player.caption.text(), last)
    stage.press(*[Qt.Key.Key_Right] * 5)
    assert player.step == 7 and not player.is_playing
    stage.go_on()
    assert player.is_playing
    stage.press(Qt.Key.Key_Right)
    assert (stage.at, player.step) == (0, last)
    stage.press(Qt.Key.Key_Left)
    assert player.step == 7


def test_a_scene_shows_the_tab_that_was_open(user, give):
    project = wb.Document()
    project.add("Points", made_points("xor", 40))
    project.show(project.analyse("som", "Points").id)
    (view,) = user.take(project)
    view.tabs.setCurrentIndex(2)
    user.window.commands["scene"].trigger()
    (pane,) = give(project).live.panes.values()
    assert pane.view.tabs.tabText(pane.view.tabs.currentIndex()) == "U-matrix"


def test_the_list_reorders_inserts_and_says_what_differs(user, talk):
    talk.show(talk.talk.id)
    (view,) = user.take(talk)
    root = view.list.rootIndex()
    view.list.model().moveRow(root, 0, root, 3)
    assert [scene.title for scene in talk.scenes] == ["A calm area", "Steps", "Welcome", "Any area"]
    assert view.list.currentItem().text() == "3. Welcome" and view.stepping.isHidden()
    view.list.setCurrentRow(0)
    user.wait()
    assert "differ in the project now" in view.differences.text()
    user.click(view.retake)
    assert view.differences.isHidden() and not staged(talk.project, talk.scenes[0])["Branch"].settings["evidence"]
    view._add_words()
    assert [scene.title for scene in talk.scenes[:3]] == ["A calm area", "New scene", "Steps"]


def test_a_figure_changed_during_a_rollback_keeps_its_step(rollback):
    stage, view = rollback
    stage.press(Qt.Key.Key_Right, Qt.Key.Key_Right)
    assert view.type_into(Spot(1, "payoff"), "-20")
    stage.press()
    assert view.player.step == 2 and view.side.isHidden()


def test_a_large_tree_is_rolled_back_close_up_and_ends_whole(rollback, qtbot):
    stage, view = rollback
    stage.press(Qt.Key.Key_Right)
    assert view.canvas.zoom_level > 1.2
    view.player.slider.setValue(view.player.slider.maximum())
    stage.press()
    qtbot.waitUntil(lambda: view.side.isVisible() and view.canvas.viewpoint is None)
    assert view.canvas.width() == stage.width()
    qtbot.keyClick(view.canvas, Qt.Key.Key_Escape)
    assert stage.isHidden()


def test_a_handout_has_each_scene_as_it_ends_or_as_it_begins(talk, tmp_path, qapp):
    solved, blank = (write_handout(talk, tmp_path / "h.html", "Risk", given).read_text() for given in (True, False))
    assert re.findall("<h2[^>]*>(.*?)</h2>", solved) == ["1. Welcome", "2. A calm area", "3. Steps", "4. Any area"]
    assert "Only &lt;b&gt;words" in solved
    steps = talk.run(talk.scenes[2].items[0]).timeline
    assert steps.frame(2).caption in solved and steps.frame(0).caption in blank
    pictures = [re.findall('<img[^>]* src="([^"]*)"', page) for page in (solved, blank)]
    assert [one == other for one, other in zip(*pictures, strict=True)] == [False, False, True]


def test_a_handout_has_no_empty_filter_and_no_heading_without_its_chart(tmp_path, qapp, monkeypatch):
    project, shown = wb.Document(), []
    project.add("Points", wb.Table({"x": list(range(26)), "class": ["A"] * 10 + ["B"] * 16}))
    project.add_scene("Table", "", "Points")
    project.add_scene("Tree", "", project.analyse("tree", "Points", target="class").id)

    def look(live, *_format):
        assert not any(line.isVisible() for line in live.findChildren(handout.FilterLine))
        shown.extend(part.title.text() for part in live.findChildren(handout.Titled) if part.isVisible())
        return b""

    monkeypatch.setattr(handout, "picture_bytes", look)
    write_handout(project, tmp_path / "h.html")
    assert "The tree for class" in shown and "Which inputs matter" not in shown


def test_a_talk_that_fails_says_so(user, talk, monkeypatch, qtbot):
    monkeypatch.setattr(scenes, "present_copy", lambda *_arguments: 1)
    user.take(talk)
    with qtbot.waitSignal(user.window.session.background.refused) as refused:
        user.window.commands["present"].trigger()
    assert "stopped unexpectedly" in refused.args[0]
