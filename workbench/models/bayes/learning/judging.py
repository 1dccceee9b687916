"""Judges the ex ante and ex post networks as wholes: on rows that neither learned from, and node by node."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.core.blocks import PERCENT, Block, Listing, Style, Value
from workbench.core.errors import Refusal
from workbench.core.numbers import format_number
from workbench.core.table import Table
from workbench.core.words import _, count_of
from workbench.models.bayes.learning.comparing import HEADINGS
from workbench.models.bayes.learning.fitting import TableLearner
from workbench.models.bayes.learning.matching import Cases
from workbench.models.bayes.network import Network
from workbench.models.bayes.situation import Known, best_strategy, situation
from workbench.models.evaluation.scores import clear_gain
from workbench.models.evaluation.trials import Trial


class Contest(NamedTuple):
    """The log probability of each unseen row under the two networks."""

    title: str
    before: np.ndarray
    after: np.ndarray

    @property
    def possible(self) -> tuple[np.ndarray, np.ndarray]:
        both = np.isfinite(self.before + self.after)
        return self.before[both], self.after[both]

    @property
    def losses(self) -> list[float | None]:
        return [0.0 - float(logs.mean()) if len(logs) else None for logs in self.possible]

    @property
    def impossible(self) -> list[int]:
        return [int(np.isinf(logs).sum()) for logs in (self.before, self.after)]

    def sentence(self) -> str:
        rows, (before, after) = count_of("row", len(self.before)), self.impossible
        if before != after:
            template = _("Of {rows} not learned from, the ex ante network rules out {before}, and the ex post {after}.")
            return template.format(rows=rows, before=before, after=after)
        return {
            1: _("On {rows} not learned from, the ex post network fits better."),
            0: _("On {rows} not learned from, neither network fits clearly better."),
            -1: _("On {rows} not learned from, the expert’s network fits better."),
        }[clear_gain(*self.possible[::-1])].format(rows=rows)


def held_back_contest(learner: TableLearner, cases: Cases, trials: list[Trial]) -> Contest:
    logs = [
        learner.log_probabilities(cases.take(tested), learner.tree.tables, learner.fit(cases.take(learned)).tables)
        for learned, tested in trials
    ]
    return Contest(_("held back"), *np.hstack(logs))


def contest_blocks(contests: list[Contest], how: str) -> tuple[Block, ...]:
    if not contests:
        return ()
    headings = {
        "rows": _("Rows"),
        "count": _("Count"),
        "ex_ante": _("Log loss, ex ante"),
        "ex_post": _("Log loss, ex post"),
        "impossible_ex_ante": _("Ruled out, ex ante"),
        "impossible_ex_post": _("Ruled out, ex post"),
    }
    rows = [(each.title, len(each.before), *each.losses, *each.impossible) for each in contests]
    table = Table(dict(zip(headings, zip(*rows, strict=True), strict=True)))
    meaning = _("Log loss is the surprise at an average row, of those that both networks allow. Lower is better.")
    before, after = contests[0].losses
    return (
        Value("ex_ante_log_loss", _("Log loss on unseen rows, ex ante"), before, Style()),
        Value("ex_post_log_loss", _("Log loss on unseen rows, ex post"), after, Style()),
        Listing("fit", _("Fit on rows that were not learned from"), table, headings, note=f"{meaning} {how}".strip()),
    )


def change_of_advice(before: Network, after: Network) -> str:
    """Whether a diagram's best policy is still the same, with nothing observed."""
    if not {"decision", "utility"} <= {node.kind for node in before.nodes}:
        return ""
    try:
        old, new = (best_strategy(network, Known()).require_proof() for network in (before, after))
    except Refusal:
        return ""
    # Judged by its worth, since policies can differ in ties, and in cases that never arise.
    shortfall = new.value - (kept := replace(old, diagram=new.diagram).value)
    if shortfall <= 1e-9 * max(abs(new.value), abs(kept)):
        template = _("The best policy stays the same, and its expected utility goes from {before} to {after}.")
    else:
        template = _("The best policy changes: the old one is now worth {kept}, and the new one {after}.")
    return template.format(before=format_number(old.value), kept=format_number(kept), after=format_number(new.value))


def overall_listing(before: Network, after: Network) -> tuple[Block, ...]:
    """Each node's starting probabilities in both networks. Nothing if they are out of reach."""
    try:
        asked = situation(before)
        ex_ante, ex_post = asked.tree.prior, situation(after).tree.prior
    except Refusal:
        return ()
    columns = {
        "node": [node.name for node in asked.nodes for _state in node.states],
        "state": [state for node in asked.nodes for state in node.states],
        "ex_ante": ex_ante,
        "ex_post": ex_post,
    }
    styles, title = dict.fromkeys(("ex_ante", "ex_post"), PERCENT), _("Each node, with nothing observed")
    return (Listing("overall", title, Table(columns), HEADINGS, styles, prominence="working"),)
