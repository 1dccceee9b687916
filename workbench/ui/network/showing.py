"""What the canvas shows beside the beliefs, and the menu that chooses it."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from workbench.core.words import _
from workbench.models.bayes.asking.graph import connected
from workbench.models.bayes.asking.strengths import arc_strengths
from workbench.project.finding_editor import FINDINGS
from workbench.ui.network.readouts import readouts
from workbench.ui.popups import MenuEntry, ticked_if

if TYPE_CHECKING:
    from workbench.ui.network.view import NetworkView

_LAYERS = {
    "changes": _("Changes from before the findings, in points"),
    "strengths": _("Strength of each arrow"),
    "relevance": _("What can tell about the selected node"),
}


class Showing:
    def __init__(self, view: NetworkView) -> None:
        self._view, self._layers = view, set[str]()

    def entries(self) -> list[MenuEntry]:
        view = self._view
        entries: list[MenuEntry] = [
            (ticked_if(name in self._layers, text), partial(self._toggle, name)) for name, text in _LAYERS.items()
        ]
        if view.network.is_diagram:
            remembers = view.item.settings.get("remembers", True)
            text = ticked_if(remembers, _("Decisions remember what earlier ones knew"))
            entries += [None, (text, partial(view.set_setting, "remembers", not remembers))]
        return [
            *entries,
            None,
            (_("Periods…"), view.sketching.choose_periods),
            (_("Arrange in layers"), view.sketching.arrange),
            (_("Zoom in"), partial(view.canvas.zoom, 1)),
            (_("Zoom out"), partial(view.canvas.zoom, -1)),
        ]

    def draw_beliefs(self) -> None:
        view, network = self._view, self._view.network
        shown = readouts(
            network, view.period.value(), view.item.settings, view.outcome.result if view.outcome else None
        )
        view.canvas.show_readouts(shown, "changes" in self._layers)
        view.canvas.show_strengths(arc_strengths(network) if "strengths" in self._layers else {})

    def draw_relevance(self) -> None:
        """d-separation: the nodes that cannot tell about the selected one, given the findings, fade."""
        view, kept = self._view, None
        if "relevance" in self._layers and (chosen := view.selected_nodes[-1:]):
            known = [view.item.settings.get(kind, {}) for kind in FINDINGS]
            linked = connected(view.network.flat, own := view.asked(chosen[0].id).id, *known).union([own], *known)
            kept = {id for id in view.network.by_id if view.asked(id).id in linked}
        view.canvas.fade_all_but(kept)

    def hint(self) -> str:
        if "relevance" in self._layers:
            return _("Click a node’s name. Those that cannot tell about it, given the findings, fade.")
        if self._view.selected_nodes or not self._view.canvas.arrows:
            return _("To draw an arrow, drag from the dot under a node. With Shift it reaches the next period.")
        if self._view.network.is_diagram:
            return _("An option’s figure is for always taking it. Its bar shows how often the best policy does.")
        return _("Click a state to observe it, or Shift+click to set it. Double-click a name to edit.")

    def _toggle(self, layer: str) -> None:
        self._layers ^= {layer}
        self._view.refresh()
