import numpy as np
import pytest
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

import workbench as wb
from workbench.models.neural.som.grid import Grid
from workbench.ui.neural.som import pictures, wiring
from workbench.ui.neural.som.tiles import Tiles
from workbench.ui.neural.som.view import TABS


@pytest.fixture
def view(user):
    return user.take(wb.open_example("segments"))[0]


def opened_by(view):
    opened = []
    view.rows_picked.connect(lambda _id, rows: opened.append(rows.tolist()))
    return opened


def rows_where(view, column, value):
    return [at for at, cell in enumerate(view.outcome.result.tables["members"][column].cells()) if cell == value]


def change(user, view, **settings):
    with user.window.session.editing() as document:
        document.set(view.id, **settings)
    user.wait()


@pytest.mark.parametrize("hexagonal", [True, False])
def test_each_cell_is_painted_where_the_mouse_finds_it(qapp, hexagonal):
    tiles, image = Tiles(Grid(40, 40, hexagonal), QRectF(0, 0, 500, 400), 1), QImage(500, 400, QImage.Format_RGB32)
    with QPainter(image) as painter:
        tiles.fill(painter, np.c_[np.zeros(1600), *np.divmod(np.arange(1600), 256)])
    for cell in range(1600):
        assert image.pixel(tiles.centre(cell).toPoint()) & 0xFFFF == cell == tiles.cell_at(tiles.centre(cell))


def test_a_click_opens_the_rows_of_a_cell_and_with_shift_of_its_segment(user, view):
    opened, scene = opened_by(view), view.canvas.scene
    cell = int(scene.hits.argmax())
    # The table that opens beside the map may move it from under the pointer, which clears the readout.
    readouts = []
    view.canvas.pointed.connect(lambda: readouts.append(view.readout.text()))
    user.click(view.canvas, view.canvas.placed[0].centre(cell).toPoint())
    assert opened == [rows_where(view, "cell", scene.grid.names[cell])] and len(user.views) == 2
    assert any(text.startswith(scene.grid.names[cell]) for text in readouts)
    view.canvas.repaint()
    user.click(view.canvas, view.canvas.placed[0].centre(cell).toPoint(), Qt.KeyboardModifier.ShiftModifier)
    assert opened[1] == rows_where(view, "group", scene.segments[cell] + 1)


def test_a_profile_and_the_keyboard_open_rows_too(user, view):
    opened, profiles = opened_by(view), view.side.segments
    user.click(profiles.viewport(), profiles.visualItemRect(profiles.item(1)).center())
    assert opened == [rows_where(view, "group", 2)] and "high Online" in profiles.item(1).text()
    view.canvas.setFocus()
    for key in ("Right", "Down", "Return"):
        user.press(key)
    assert opened[1] == rows_where(view, "cell", "X1Y1")


def test_the_tabs_follow_the_player_until_one_is_picked(user, view):
    assert view.canvas.picture is pictures.segments and len(view.canvas.scene.new_winners) == 5
    user.click(view.player.buttons["first"])
    assert view.canvas.picture is wiring.learning and not len(view.canvas.scene.new_winners)
    assert view.side.net.isVisible()
    user.click(view.tabs, view.tabs.tabRect(list(TABS).index("u_matrix")).center())
    user.click(view.player.buttons["last"])
    assert view.canvas.picture is pictures.u_matrix and view.side.segments.isVisible()


def test_the_nine_input_map_shows_each_phase(user):
    (view,) = user.take(wb.open_example("nine-inputs"))
    user.click(view.player.buttons["first"])
    seen = []
    for phase in ("present", "distances", "winner", "neighbourhood", "move"):
        user.click(view.player.buttons["forward"])
        assert view.canvas.scene.lesson.phase == phase
        assert view.canvas.scene.lesson.values == pytest.approx([1, 0, 1, 0, 1, 0, 1, 0, 1])
        picture = view.canvas.grab().toImage()
        assert picture not in seen
        seen.append(picture)


@pytest.mark.parametrize(("width", "height", "grid"), [(2, 1, "hexagonal"), (40, 40, "hexagonal"), (6, 9, "square")])
def test_every_tab_draws_any_grid(user, view, width, height, grid):
    change(user, view, width=width, height=height, grid=grid, epochs=3)
    for at, tab in enumerate(TABS):
        view.tabs.setCurrentIndex(at)
        view.side.tabs.setCurrentIndex(at % 3)
        view.grab()
        assert [tiles.grid.cells for tiles in view.canvas.placed] == [width * height] * (7 if tab == "planes" else 1)


def test_a_refusal_leaves_no_old_map_and_notes_stand_above_it(user, view):
    change(user, view, radius=0.1, final_radius=0.1)
    assert view.blocks.warnings.isVisible() and view.blocks.warnings.y() < view.stage.y()
    change(user, view, final_radius=2)
    assert not view.stage.isVisible() and not view.blocks.warnings.isVisible()
    user.control("Z")
    assert view.stage.isVisible()
