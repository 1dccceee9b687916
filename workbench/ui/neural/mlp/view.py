"""The view of a multilayer perceptron: the network and its pictures, with the scores on a second tab."""

from functools import partial

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QComboBox, QGraphicsOpacityEffect, QTabBar

from workbench.core.stepping import Edit
from workbench.core.words import _, ngettext
from workbench.models.neural.mlp.pacing import PACES, Pace, Paced, Run, Scene
from workbench.models.neural.mlp.points import SHAPES, Shape
from workbench.project.talks import Pose
from workbench.ui.neural.mlp.diagram import Diagram
from workbench.ui.neural.mlp.points import add_points, can_paint, paint_points, rub_out_points
from workbench.ui.neural.mlp.side import Side
from workbench.ui.popups import MenuEntry, menu_button
from workbench.ui.results.analysis import AnalysisView
from workbench.ui.session import Session
from workbench.ui.widgets import OneLine, Picker, column, panel, row, say, tabbed, tool

NEW_LAYER, NARROWEST_WITH_SIDE = 4, 560


class PerceptronView(AnalysisView):
    def __init__(self, session: Session, id: str) -> None:
        super().__init__(session, id)
        self.run: Run | None = None
        self._case: np.ndarray | None = None
        self._resume_at: int | None = None
        self._was_playing = False
        self.diagram, self.side, self.pace = Diagram(), Side(), Picker()
        self.pace.setToolTip(_("How much the player shows in one step"))
        self.add_layer = tool("layers-plus", _("Add a hidden layer"), partial(self._change_layers, 1))
        self.drop_layer = tool("layers-minus", _("Remove the last hidden layer"), partial(self._change_layers, -1))
        self.tools.insert(0, menu_button(_("New points"), self._new_points, "link"))
        self._network = panel(drawn := column(self.diagram.heads, self.diagram, self.diagram.hint, spacing=0))
        drawn.setStretch(1, 1)
        self.note, parts = OneLine("small"), row(self._network, self.side)
        self.stage = panel(column(self.note, parts, spacing=2, margins=(12, 2)))
        parts.setStretch(0, 16)
        parts.setStretch(1, 9)
        self._fade = QGraphicsOpacityEffect(self.stage, opacity=0.35)
        self.stage.setGraphicsEffect(self._fade)
        place = (layout := self.layout()).indexOf(self.page)  # type: ignore[union-attr]
        self.tabs, self._stack = tabbed({_("Network"): self.stage, _("Scores"): self.page})
        self._controls = panel(row(self.side.brush, self.drop_layer, self.add_layer, self.pace, spacing=4))
        self._body = panel(column(row(self.tabs, None, self._controls, margins=(12, 0)), self._stack, spacing=2))
        layout.insertWidget(place, self._body, 1)  # type: ignore[union-attr]
        self.player.reminder = _("The headline and scores are those of the finished network.")
        self.drawing.hide()
        self.pace.picked.connect(self._change_pace)
        self.side.changed.connect(self._follow_here)
        self.side.answer.painted.connect(self._paint)
        self.side.answer.rubbed.connect(self._rub_out)
        self.side.brush.picked.connect(self._fit_side)
        self.diagram.typing.connect(self.player.pause)
        self.diagram.refused.connect(self.complain)
        self.diagram.weight_set.connect(self._set_weight)
        self.diagram.input_set.connect(self._set_input)
        self.diagram.heads.resized.connect(self._resize_layer)

    def refresh(self) -> None:
        outcome = self.outcome
        result = outcome.result if outcome else None
        timeline = result.timeline if result else None
        self.verdict.refresh()
        self.blocks.warnings.seen = self.import_notes
        self.blocks.show_outcome(outcome)
        self._offer_what_was_made()
        self._fade.setEnabled(timeline is None)
        for part in (self.stage, self._controls, self.player):
            part.setEnabled(timeline is not None)
        if outcome is not None:
            self.player.setVisible(outcome.stepped)
            for drawn in (self.tabs, self._controls):
                drawn.setVisible(result is not None)
            count = len(result.warnings) if result else 0
            title = ngettext("Scores and {count} note", "Scores and {count} notes", count) if count else _("Scores")
            say(self.note, result.warnings[0] if result and count else "")
            self.tabs.setTabText(1, title.format(count=count))
        if timeline is None:
            self._was_playing = outcome is None and (self._was_playing or self.player.is_playing)
            self.player.pause()
        elif self.run is None or timeline is not self.run.timeline:
            self._take(Run(timeline))
        self._fit_side()

    def pose(self) -> Pose:
        if self.run is None:
            return {}
        pickers = {"across": self.side.across.currentIndex(), "up": self.side.up.currentIndex()}
        return {"pace": self._pace, "tab": self.tabs.currentIndex(), "side": self.side.tabs.currentIndex(), **pickers}

    def take_pose(self, pose: Pose) -> None:
        """The pace says what a scene's steps count."""
        controls: dict[str, QComboBox | QTabBar] = {"across": self.side.across, "up": self.side.up}
        for name, control in (controls | {"tab": self.tabs, "side": self.side.tabs}).items():
            if isinstance(at := pose.get(name), int) and 0 <= at < control.count():
                control.setCurrentIndex(at)
        if pose.get("pace") in self.pace.values:
            self.pace.setCurrentIndex(self.pace.values.index(pose["pace"]))
            self._set_speed(self._pace)
            self._follow(None)

    def commands(self) -> list[MenuEntry]:
        return [(_("New points: {shape}").format(shape=entry[0]), entry[1]) for entry in self._new_points() if entry]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_side()

    def _fit_side(self) -> None:
        """A network that has not learned has no fit to show. In a narrow pane, painting takes the network's place."""
        is_drawn = self.run is not None and not self.tabs.isHidden()
        has_learned = is_drawn and self.run is not None and self.run.timeline.last_step > 0
        is_wide, is_painting = self.width() >= NARROWEST_WITH_SIDE, has_learned and bool(self.side.kind)
        self.side.setVisible(has_learned and (is_wide or is_painting))
        self._network.setVisible(is_drawn and (is_wide or not is_painting))
        self.side.brush.setVisible(has_learned and len(self.side.brush.values) > 1)

    @property
    def _pace(self) -> Pace:
        pace: Pace = self.pace.values[self.pace.currentIndex()]
        return pace

    def _take(self, run: Run) -> None:
        """A network given by hand opens at its start, and any other at its end. One that was playing plays on."""
        old, self.run, lesson = self.run, run, run.lesson
        if old is None or old.lesson.code.encoding.terms != lesson.code.encoding.terms:
            self._case = None
        wanted = ([self._pace] if old else []) + ["backward"] * lesson.is_by_hand + ["epoch", "forward"]
        pace = next(pace for pace in wanted if pace in run.paces)
        if not old or pace != self._pace:
            self._set_speed(pace)
        self.pace.offer({pace: _("Step: {pace}").format(pace=PACES[pace]) for pace in run.paces}, pace)
        was_playing, self._was_playing = self._was_playing or self.player.is_playing, False
        self.player.follow(None)
        self.diagram.names = run.weight_names
        self.drop_layer.setEnabled(len(lesson.layers.sizes) > 2)
        self.side.follow(run, can_paint(self.session.document.project.get(self.item.source), lesson))
        resume_at, self._resume_at = self._resume_at, None
        self._follow(0 if resume_at is None and (lesson.is_by_hand or was_playing) else resume_at)
        if was_playing:
            self.player.play()

    def _paced(self) -> Paced:
        assert self.run is not None
        return Paced(self.run, self._pace, self._case, self.side.pair)

    def _follow(self, step: int | None) -> None:
        self.diagram.ringed = self.side.pair or ()
        self.player.follow(self._paced(), step)

    def _follow_here(self) -> None:
        if self.player.timeline is not None:
            self._follow(self.player.slider.value())

    def _change_pace(self, pace: Pace) -> None:
        self._case = None
        self._set_speed(pace)
        self._follow(self._paced().step_at(self.diagram.scene.corrections if self.diagram.scene else 0))

    def _set_speed(self, pace: str) -> None:
        self.player.speed.setCurrentText("30×" if pace in ("correction", "epoch") else "1×")

    def _show_blocks(self) -> None:
        if isinstance(scene := self.player.frame, Scene):
            self.diagram.show_scene(scene)
            self.side.show_scene(scene)

    def _set_weight(self, index: int, value: float) -> None:
        """Later changes belonged to a future that this one replaces."""
        assert self.diagram.scene is not None
        at, self._resume_at = self.diagram.scene.corrections, self.player.step
        earlier = [edit for edit in self.item.settings["edits"] if edit["step"] <= at]
        self.set_setting("edits", [*earlier, Edit(at, index, value, 0)])

    def _set_input(self, input: int, value: float) -> None:
        """The case goes through the network, and is neither learned from nor saved."""
        assert self.run is not None and self.diagram.scene is not None
        scene, is_forward = self.diagram.scene, self._pace in ("forward", "multiplication")
        self._case = np.where(np.arange(len(scene.inputs)) == input, value, scene.inputs)
        if is_forward and self.player.step:
            self._follow_here()
        elif "forward" in self.run.paces:
            self.pace.setCurrentIndex(self.pace.values.index("forward"))
            self._set_speed("forward")
            self._follow(self._paced().step_at(scene.corrections + 1, before=True))

    def _resize_layer(self, layer: int, change: int) -> None:
        sizes = [size + change * (at == layer) for at, size in enumerate(self.item.settings["hidden"])]
        self._set_layers([size for size in sizes if size])

    def _change_layers(self, change: int) -> None:
        sizes = list(self.item.settings["hidden"])
        self._set_layers([*sizes, NEW_LAYER] if change > 0 else sizes[:-1])

    def _set_layers(self, sizes: list[float]) -> None:
        """Weights that were given for the old layers cannot fit the new."""
        had_weights = bool(self.item.settings["weights"] or self.item.settings["edits"])
        if self.attempt(lambda document: document.set(self.id, hidden=sizes, weights=[])) and had_weights:
            self.session.told.emit(_("The weights given by hand did not fit the new layers. Undo brings them back."))

    def _new_points(self) -> list[MenuEntry]:
        titles: dict[Shape, str] = {**SHAPES, "blobs": _("A few, to paint more")}
        return [
            (title, partial(self.attempt, partial(add_points, self.item, shape))) for shape, title in titles.items()
        ]

    def _paint(self, spots: np.ndarray) -> None:
        assert self.run is not None
        self.attempt(partial(paint_points, self.item.source, self.run.lesson, self.side.kind, spots))

    def _rub_out(self, spots: np.ndarray, reach: np.ndarray) -> None:
        assert self.run is not None
        self.attempt(partial(rub_out_points, self.item.source, self.run.lesson, spots, reach))
