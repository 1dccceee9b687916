"""The view of any analysis: its verdict, its blocks and its player."""

from functools import partial

from PySide6.QtCore import Qt, QTimer

from workbench.core.model import Model
from workbench.core.result import OUTPUT, Result
from workbench.core.stepping import Edit
from workbench.core.table import Table
from workbench.core.words import _, count_of
from workbench.models.bayes.infer import infer
from workbench.models.bayes.model import NetworkModel
from workbench.models.bayes.network import Network
from workbench.project.document import Document
from workbench.project.offers import offers_of
from workbench.ui import questions
from workbench.ui.network.arrangement import placed
from workbench.ui.network.drawing import Drawing
from workbench.ui.network.readouts import readouts
from workbench.ui.popups import MenuEntry, menu_button
from workbench.ui.results.hierarchy import TwigDrawing
from workbench.ui.results.outcome import OutcomeView
from workbench.ui.results.player import Player
from workbench.ui.session import Session
from workbench.ui.view import ItemView, Verdict
from workbench.ui.widgets import button, column, panel, scrolling

DRAWING_HEIGHT = 340
OFFERS = {
    "table": _("Keep as a table: {title}"),
    "columns": _("Add to the table: {title}"),
    "decision": _("Open in the decision panel: {title}"),
    "calculation": _("Open as a calculation: {title}"),
}


class AnalysisView(ItemView):
    def __init__(self, session: Session, id: str) -> None:
        super().__init__(session, id)
        self.verdict, self.blocks, self.player = Verdict(session, id), OutcomeView(), Player(session.background)
        self._dragged_at: int | None = None
        self.top = column(self.verdict, self.problem, margins=(12, 10))
        self.keep, self.drawing = button("", partial(self.attempt, self._keep)), Drawing()
        self.drawing.setFixedHeight(DRAWING_HEIGHT)
        self.drawing.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.drawing.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.use = menu_button(_("Use the result"), self._uses)
        self.tools = [self.keep, self.use]
        self.page = scrolling(panel(column(self.drawing, self.blocks, None, margins=(12, 2)), "surface"))
        self.setLayout(column(self.top, self.page, self.player, spacing=0))
        self.player.hide()
        self.drawing.hide()
        self.player.moved.connect(self._show_blocks)
        self.blocks.set.connect(self.set_setting)
        self.blocks.dragged.connect(self._drag)
        self.blocks.opened.connect(self._open)
        self.blocks.rows_picked.connect(lambda rows: self.rows_picked.emit(id, rows))

    def refresh(self) -> None:
        outcome = self.outcome
        self.verdict.refresh()
        self.blocks.warnings.seen = self.import_notes
        self._offer_what_was_made()
        timeline = outcome.result.timeline if outcome and outcome.result else None
        self.player.follow(timeline, self._dragged_at)
        if outcome is not None:
            self.player.setVisible(outcome.stepped)
            self._dragged_at = None
        # A new run's first frame is moments away, and its last would flash by.
        if timeline is None or self.player.frame or self.player.step == timeline.last_step:
            self._show_blocks()

    def summary(self) -> str:
        result = self.outcome and self.outcome.result
        source = self.session.document.project.get(self.item.source)
        if not (result and source and source.gives(Table)) or result.rows_used is None:
            return ""
        return _("Used {rows} of “{table}”").format(rows=count_of("row", result.rows_used), table=source.name)

    @property
    def _made(self) -> Table | Network | None:
        if (result := self.outcome.result if self.outcome else None) is None:
            return None
        if OUTPUT in result.tables:
            return result.table
        return result.model.network if isinstance(result.model, NetworkModel) else None

    @property
    def _updates(self) -> bool:
        return self.item.method == "learn-tables"

    def _offer_what_was_made(self) -> None:
        """A network that was found in a table is drawn, too."""
        made, source = self._made, self.session.document.project.get(self.item.source)
        self.keep.setText(_("Keep as a table") if isinstance(made, Table) else _("Keep as a network"))
        self.keep.setVisible(made is not None)
        if isinstance(made, Network) and self._updates:
            self.keep.setText(_("Update the network"))
            held = (item.content for item in self.session.document.project.items)
            self.keep.setVisible(not any(isinstance(one, Network) and one.nodes == made.nodes for one in held))
        self.use.setVisible(self._has_uses)
        if is_drawn := isinstance(made, Network) and bool(source and source.gives(Table)):
            assert isinstance(made, Network)
            if made is not self.drawing.network:
                self.drawing.show_network(made)
                self.drawing.show_readouts({})
                self.session.background.start("", partial(infer, made), partial(self._show_beliefs, made), owner=self)
        self.drawing.setVisible(is_drawn or (self.outcome is None and self.drawing.isVisible()))

    @property
    def _has_uses(self) -> bool:
        """Without going through every method, where the answer is plain."""
        result = self.outcome.result if self.outcome else None
        return bool(result and (offers_of(result) or (result.model and self.item.gives(Model)) or self._uses()))

    def _uses(self) -> list[MenuEntry]:
        if (result := self.outcome.result if self.outcome else None) is None:
            return []
        source, offers = self.session.document.project.get(self.item.source), OFFERS
        if source and source.kind == "prepared":
            offers = OFFERS | {"columns": _("Keep the table, with: {title}")}
        entries: list[MenuEntry] = [
            (offers[listing.offer].format(title=listing.title), partial(self.attempt, partial(self._take_offer, name)))
            for name, listing in offers_of(result).items()
        ]
        return [*entries, *(questions.model_menu(self.session, self.id) if result.model else ())]

    def _take_offer(self, listing: str, document: Document) -> None:
        document.show(document.take_offer(self.id, listing).id)

    def _open(self, method: str, settings: dict[str, str]) -> None:
        self.attempt(lambda document: document.show(self.id, document.analyse(method, self.item.source, **settings).id))

    def _show_beliefs(self, network: Network, result: Result) -> None:
        if network is self.drawing.network:
            self.drawing.show_readouts(readouts(network, 0, {}, result))

    def _keep(self, document: Document) -> None:
        if isinstance(made := self._made, Network) and self._updates:
            network = self.item.source
            document.update_network(self.id, made)
            document.show(network)
        elif made is not None:
            source = document[self.item.source].name
            name = _("Learned: {source}").format(source=source) if isinstance(made, Network) else self.item.name
            document.show(
                document.add(name, placed(made) if isinstance(made, Network) and not made.positions else made).id
            )

    def _show_blocks(self) -> None:
        if self.session.document.project.get(self.id):
            self.blocks.show_outcome(self.outcome, self.player.frame)
            if self.player.frame and self.player.step < self.player.slider.maximum():
                # Once the page has taken the tree's new height.
                QTimer.singleShot(0, self, self._reveal_lit)

    def _reveal_lit(self) -> None:
        for drawing in self.blocks.findChildren(TwigDrawing):
            if drawing.is_lit:
                drawing.reveal()

    def _drag(self, setting: str, index: int, x: float, y: float) -> None:
        """Later drags belonged to a future that this one replaces."""
        step = self._dragged_at = self.player.step
        earlier = [edit for edit in self.item.settings[setting] if edit["step"] <= step]
        self.set_setting(setting, [*earlier, Edit(step, index, x, y)])
