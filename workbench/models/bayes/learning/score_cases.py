"""Asks a network the same question for every row of a table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, TypeVar

import numpy as np

from workbench.core.blocks import EXACT, PERCENT, Block, Chart, Listing, Prominence, Text, Value
from workbench.core.chart import Axis, Bars, Line, Points
from workbench.core.errors import Refusal
from workbench.core.method import method
from workbench.core.numbers import format_number, format_percent
from workbench.core.result import OUTPUT, Result
from workbench.core.settings import Setting
from workbench.core.table import Column, Table
from workbench.core.words import _, count_of, ngettext, unique_names
from workbench.models.bayes.learning.matching import match_columns, row_numbers
from workbench.models.bayes.learning.scoring import Scores, conditions_in_words, score_rows, usual_target
from workbench.models.bayes.network import Network
from workbench.models.bayes.nodes import Node, state_name
from workbench.models.bayes.situation import NONE, Asked, Do, Evidence, Likelihoods, Remembers, Situation, situation
from workbench.models.columns import naming_column, quoted, require_rows
from workbench.models.evaluation import ClassScore
from workbench.models.evaluation.curves import Ranking, odds_sentence
from workbench.models.parts import marked_as_test

MOST_LISTED = 10
# More rows than this are folded away, and stay out of a report.
MOST_SHOWN = 50
T = TypeVar("T")


@method("score-cases", _("Score a table of cases"), _("How likely is it for each of my cases?"), purpose="look")
def score_cases(
    network: Asked,
    *,
    cases: Annotated[Table, Setting(_("Cases"), _("A row for each case, with columns named after nodes."))],
    target: Annotated[
        str | None, Setting(_("Score"), _("The node to work out."), unset=_("The final outcome"), nodes=("chance",))
    ] = None,
    state: Annotated[
        str | None, Setting(_("Rank by"), _("The state whose likeliest rows are listed."), unset=_("The rarest"))
    ] = None,
    evidence: Evidence = NONE,
    do: Do = NONE,
    likelihoods: Likelihoods = NONE,
    remembers: Remembers = True,
) -> Result:
    """Works out the exact probability of each state of one node, for every row of a table.

    An empty cell, or a node with no column, is simply not observed. The node's own column is never used, except to
    count how often the answers are right. Findings fill in what a row leaves open. Interventions hold in every row.

    When: to rank many branches, customers or patients by one risk.

    Reading: the rows with the highest probability come first, and the whole scored table can be kept.

    Source: Pearl, Probabilistic Reasoning in Intelligent Systems (1988).
    """
    require_rows(len(cases), 1)
    node = network.flat.node(target) if target else _automatic_target(network.flat, cases)
    others = _others(network, node, evidence), _others(network, node, do), _others(network, node, likelihoods)
    asked = situation(network, *others, remembers)
    scores = score_rows(network, asked, cases, node.name, "cases")
    if not scores.is_possible.any():
        message = _("The network holds every row to be impossible.")
        raise Refusal(f"{message} {conditions_in_words(asked)}".strip(), setting="cases")
    means = scores.probabilities[scores.is_possible].mean(axis=0)
    ranked = node.find_state(state, "state") if state else int(np.where(means > 0, means, 2).argmin())
    ranking = _ranking(cases, scores, ranked)
    tested, test_blocks, warnings = _test(cases, scores, ranked)
    if others != (evidence, do, likelihoods):
        warnings.append(_("What you entered for “{node}” itself is set aside here.").format(node=node.label))
    if not scores.observed:
        warnings.append(_("No column tells of any other node, so every row gets the same answer."))
    blocks = (
        Value("target", _("Node scored"), node.name, prominence="data"),
        Value("mean_probability", _("Average probability"), float(means[ranked]), PERCENT),
        Value("expected_cases", _("Cases to expect"), float(means[ranked] * scores.is_possible.sum())),
        *test_blocks,
        _chart(ranking, state_name(node, ranked)),
        ranking,
        _with_answers(cases, scores),
        *_unobserved(asked, scores),
    )
    verdict = _("Of {rows}, {state} is likeliest for {first}, at {highest}; the average is {mean}.").format(
        rows=count_of("row", int(scores.is_possible.sum())),
        state=state_name(node, ranked),
        first=_leaders(ranking.table, scores.probabilities[:, ranked]),
        highest=ranking.text(0, len(ranking.table.names) - 1),
        mean=format_percent(means[ranked]),
    )
    verdict = " ".join(filter(None, (verdict, tested, conditions_in_words(asked))))
    return Result(verdict, blocks, (*scores.warnings, *warnings), int(scores.is_possible.sum()))


def _automatic_target(network: Network, cases: Table) -> Node:
    chances = [node for node in network.nodes if node.kind == "chance"]
    columns = match_columns(chances, cases)[0]
    marked = [chances[node] for node, column in columns.items() if column.role == "target"]
    return marked[0] if marked else usual_target(network, [chances[node].id for node in columns])


def _others(network: Network, node: Node, entered: Mapping[str, T]) -> dict[str, T]:
    return {name: value for name, value in entered.items() if network.flat.node(name).id != node.id}


def _with_answers(cases: Table, scores: Scores) -> Listing:
    answers = scores.columns()
    names = unique_names([*cases.names, *(column.name for column in answers)])[len(cases.names) :]
    added = (replace(column, name=name, id=name) for column, name in zip(answers, names, strict=True))
    styles = dict.fromkeys(cases.names, EXACT) | dict.fromkeys(names[1:], PERCENT)
    table = Table((*cases.columns, *added), cases.notes)
    prominence: Prominence = "main" if len(cases) <= MOST_SHOWN else "working"
    return Listing(OUTPUT, _("Every row"), table, styles=styles, prominence=prominence)


def _ranking(cases: Table, scores: Scores, state: int) -> Listing:
    shares = scores.probabilities[:, state]
    rows = np.argsort(-shares, kind="stable")[: min(MOST_LISTED, int(scores.is_possible.sum()))]
    naming = naming_column(cases)
    columns = [Column.of("row", rows + 1), Column.of("probability", shares[rows])]
    if naming:
        columns.insert(1, Column("name", naming.kind, naming.values[rows], naming.labels).pruned())
    headings = {"row": _("Row"), "name": naming.name if naming else "", "probability": _("Probability")}
    title = _("Where {state} is likeliest").format(state=state_name(scores.target, state))
    styles = {"row": EXACT, "name": EXACT, "probability": PERCENT}
    return Listing("highest", title, Table(columns), headings, styles)


def _row_label(ranking: Table, at: int) -> str:
    name = ranking["name"].cell(at) if "name" in ranking.names else None
    return name if isinstance(name, str) else row_numbers(ranking["row"].values[at : at + 1].astype(int) - 1)


def _leaders(ranking: Table, shares: np.ndarray) -> str:
    first, ties = _row_label(ranking, 0), int((shares >= np.nanmax(shares) * (1 - 1e-12)).sum()) - 1
    return _("{first} and {count} more").format(first=first, count=format_number(ties)) if ties else first


def _chart(ranking: Listing, state: str) -> Chart:
    shares = ranking.table["probability"].values
    x = Axis(_("Probability of {state}").format(state=state), percent=True)
    y = Axis("", categories=tuple(_row_label(ranking.table, at) for at in range(len(shares))))
    return Chart("ranking", _("The highest scores"), x, y, (Bars(shares, np.arange(len(shares), dtype=float)),))


def _test(cases: Table, scores: Scores, state: int) -> tuple[str, tuple[Block, ...], list[str]]:
    """A sentence, blocks and warnings on how the answers compare with the target's own column."""
    is_test = marked_as_test(cases)
    rows = np.flatnonzero(scores.is_possible & (scores.actual >= 0) & (True if is_test is None else is_test))
    if not len(rows):
        return "", (), []
    actual, probabilities = scores.actual[rows], scores.probabilities[rows]
    shares = np.bincount(actual, minlength=probabilities.shape[1]) / len(rows)
    score = ClassScore(actual, probabilities, np.broadcast_to(shares, probabilities.shape))
    warnings = [] if is_test is None else [_("Only the rows marked as test count towards the accuracy.")]
    if len(missed := rows[probabilities[np.arange(len(rows)), actual] == 0]):
        message = _("The network gave no chance to what happened in {rows}, so the log loss is infinite.")
        warnings.append(message.format(rows=row_numbers(missed)))
    caveat = Text("fairness", "", _("These figures are fair only if the network was not learned from the same rows."))
    sentences = [score.sentence(scores.target.label, is_unseen=False)]
    blocks: list[Block] = [*score.values(is_unseen=False), caveat]
    if ranking := Ranking.of(score, state):
        sentences.append(odds_sentence(score, ranking, outcome := state_name(scores.target, state)))
        blocks += [ranking.value, _calibration(ranking, outcome)]
    return " ".join(filter(None, sentences)), tuple(blocks), warnings


def _calibration(ranking: Ranking, outcome: str) -> Chart:
    given, happened = ranking.calibration()
    ends = np.array([0, max(given.max(), happened.max())])
    note = _(
        "The network expected {expected} rows with {outcome}, and there were {actual}. Above the line, it is too low."
    )
    note = note.format(
        expected=format_number(float(np.diff(ranking.hits + ranking.alarms) @ ranking.chances), digits=3),
        outcome=outcome,
        actual=format_number(ranking.hits[-1]),
    )
    x, y = Axis(_("Probability given"), percent=True), Axis(_("Happened"), percent=True)
    marks = Line(ends, ends, "muted", dashed=True), Points(given, happened, sizes=np.full(len(given), 0.3))
    return Chart("calibration", _("Can its probabilities be taken at their word?"), x, y, marks, note)


def _unobserved(asked: Situation, scores: Scores) -> tuple[Block, ...]:
    known = {*scores.observed, *asked.seen, *asked.done}
    names = [node.label for at, node in enumerate(asked.nodes) if at not in known and node is not scores.target]
    message = ngettext("{names} is not observed in any row.", "{names} are not observed in any row.", len(names))
    text = Text("unobserved", _("Nodes with no column"), message.format(names=quoted(names)), "working")
    return (text,) if names else ()
