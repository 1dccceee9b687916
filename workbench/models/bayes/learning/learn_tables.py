"""Updates an expert's network from the cases of an observation period, and compares the two."""

from collections.abc import Iterator, Sequence
from typing import Annotated

import numpy as np

from workbench.core.blocks import Value
from workbench.core.errors import Refusal
from workbench.core.method import method
from workbench.core.numbers import format_number, format_percent
from workbench.core.result import Result
from workbench.core.settings import Seed, Setting
from workbench.core.table import Table
from workbench.core.words import _, count_of, ngettext
from workbench.models.bayes.learning.comparing import Comparison
from workbench.models.bayes.learning.fitting import MOST_ROUNDS, Fit, TableLearner
from workbench.models.bayes.learning.judging import (
    Contest,
    change_of_advice,
    contest_blocks,
    held_back_contest,
    overall_listing,
)
from workbench.models.bayes.learning.matching import (
    Cases,
    match_columns,
    read_cases,
    require_columns,
    row_numbers,
    with_options_in_force,
)
from workbench.models.bayes.learning.period import choose_period
from workbench.models.bayes.model import NetworkModel
from workbench.models.bayes.network import Network
from workbench.models.columns import quoted, require_rows
from workbench.models.evaluation.trials import plan_trials
from workbench.models.parts import marked_as_test


@method("learn-tables", _("Learn from data"), _("Do the data bear out the expert’s figures?"), purpose="look")
def learn_tables(
    network: Annotated[Network, Setting(_("Network"), _("The expert’s (ex ante) network."))],
    *,
    data: Annotated[Table, Setting(_("Data"), _("A row for each case, with columns named after nodes."))],
    worth: Annotated[
        float,
        Setting(
            _("Expert’s worth"),
            _("How many cases each row of the expert’s tables counts for. With 0, the data alone decide."),
            low=0,
            high=1e12,
        ),
    ] = 10.0,
    date: Annotated[
        str | None,
        Setting(_("Dates"), _("The column that dates each case."), unset=_("Automatic"), columns=("date",), of="data"),
    ] = None,
    start: Annotated[
        str | None, Setting(_("From"), _("The period’s first day, as in 2026-01-31."), unset=_("The earliest"))
    ] = None,
    end: Annotated[
        str | None, Setting(_("To"), _("The period’s last day, as in 2026-12-31."), unset=_("The latest"))
    ] = None,
    where: Annotated[
        str | None,
        Setting(_("Condition"), _('Such as Region = "north".'), unset=_("Every row"), formula=True, of="data"),
    ] = None,
    keep: Annotated[
        Sequence[str],
        Setting(_("Leave as they are"), _("Nodes not to learn."), nodes=("chance",), timeless=True, advanced=True),
    ] = (),
    memory: Annotated[
        float,
        Setting(
            _("Weight of earlier cases"),
            _("What a case of an earlier update counts for, beside a new one."),
            low=0,
            high=1,
            advanced=True,
        ),
    ] = 1.0,
    rounds: Annotated[
        int, Setting(_("Most rounds"), _("The limit for EM, which fills gaps."), low=1, high=100_000, advanced=True)
    ] = MOST_ROUNDS,
    seed: Seed = 0,
) -> Result:
    """Updates the probabilities from observed cases, and shows where the data disagreed with the expert.

    The result holds the updated (ex post) network. Empty cells, and nodes with no column, are estimated by EM.
    The findings and interventions on the canvas play no part.

    When: when records have come in since an expert filled in the tables.

    Reading: the largest changes show where the expert and the data disagree. A row with no cases keeps its old figures.

    Source: Koller and Friedman, Probabilistic Graphical Models (2009).
    """
    learner = TableLearner(network, worth, keep, rounds, seed, memory)
    require_rows(len(data), 1)
    period = choose_period(data, date, start, end, where)
    columns, unmatched = match_columns(learner.nodes, data, period.column_ids)
    require_columns(learner.nodes, columns, "data")
    rows = np.flatnonzero(period.inside | period.later)
    columns = {node: column.take(rows) if len(rows) < len(data) else column for node, column in columns.items()}
    cases, strays = read_cases(learner.nodes, columns, len(rows))
    cases, assumed = with_options_in_force(learner.nodes, cases, learner.decisions)
    cases, is_usable, left_out = _usable(learner, cases, rows)
    inside, later = (np.flatnonzero(is_usable & marks[rows]) for marks in (period.inside, period.later))
    is_test = None if (marked := marked_as_test(data)) is None else marked[rows[inside]]
    learned = inside if is_test is None else inside[~is_test]
    if not len(learned):
        advice = _("No row is left to learn from. If the table spells things differently, match its columns.")
        raise Refusal(
            " ".join(
                [advice if unmatched or strays else _("No row is left to learn from."), *unmatched, *strays, *left_out]
            ),
            setting="data",
        )
    fit = learner.fit(cases.take(learned))
    ex_post, comparison = learner.ex_post(fit), Comparison(learner, fit)

    if is_test is not None and is_test.any():
        trials = [(np.flatnonzero(~is_test), np.flatnonzero(is_test))]
        how = _("The rows marked as test were not learned from.")
    else:
        seen = Table(column.take(inside) for column in columns.values())
        trials, how, _copies = plan_trials(seen, None, seed, is_costly=True)
    contests = [held_back_contest(learner, cases.take(inside), trials)] if trials else []
    if len(later):
        logs = learner.log_probabilities(cases.take(later), learner.tree.tables, fit.tables)
        contests.append(Contest(_("after the period"), *logs))
    blocks = (
        Value("cases", _("Cases learned from"), len(learned)),
        Value("em_rounds", _("Rounds of EM"), fit.rounds, prominence="working"),
        *filter(None, [comparison.chart()]),
        comparison.disagreement_listing(),
        *contest_blocks(contests, how if trials else ""),
        comparison.absent_listing(),
        *overall_listing(network, ex_post),
        comparison.full_listing(),
    )
    template, recounted = _("Updated from {rows}, with the expert’s figures worth {worth}."), []
    if earlier := round(np.add.reduceat(learner.earlier * learner.tree.tables, learner.tree.table_starts[:-1]).max()):
        template = _(
            "Updated from {rows}, on top of {earlier} learned before, with the expert’s figures worth {worth}."
        )
        recounted = [_("Any row that the network has already learned from counts twice. “From” can leave those out.")]
    source = template.format(
        earlier=format_number(earlier),
        rows=f"{count_of('row', len(learned))} {period.description}".strip(),
        worth=ngettext("{count} case", "{count} cases", 1 if worth == 1 else 2).format(count=format_number(worth)),
    )
    fits = contests[0].sentence() if contests else how
    verdict = " ".join(filter(None, [source, _disagreement(comparison), fits, change_of_advice(network, ex_post)]))
    warnings = (
        *recounted,
        *period.warnings,
        *unmatched,
        *strays,
        *assumed,
        *left_out,
        *_cautions(learner, fit, comparison, ex_post),
    )
    return Result(verdict, blocks, warnings, len(learned), NetworkModel(ex_post))


def _usable(learner: TableLearner, cases: Cases, rows: np.ndarray) -> tuple[Cases, np.ndarray, list[str]]:
    cases, unknown = learner.without_unknown_choices(cases)
    message = _("The decision “{node}” is unknown in {rows}, so its effects there were not learned from.")
    warnings = [message.format(node=learner.nodes[at].label, rows=count_of("row", unknown[at])) for at in unknown]
    is_empty, is_impossible = (
        cases.without(learner.decisions).states.max(axis=0, initial=-1) < 0,
        learner.contradictions(cases),
    )
    for template, marks in (
        (_("Left out {rows}, where no node is known."), is_empty),
        (_("Left out {rows}, which a formula or a table that is left as it is rules out."), is_impossible),
    ):
        warnings += [template.format(rows=row_numbers(rows[marks]))] if marks.any() else []
    return cases, ~(is_empty | is_impossible), warnings


def _disagreement(comparison: Comparison) -> str:
    cells, _p_values, tested = comparison.disagreements
    if not len(cells):
        return (
            _("No figure is further from the data than chance allows.") if tested else _("No figure could be tested.")
        )
    figures = comparison.figures(cells[:1])
    return ngettext(
        "The data disagree in {count} place: {place} was put at {before}, and was seen in {observed}.",
        "The data disagree in {count} places. Most clearly, {place} was put at {before}, and was seen in {observed}.",
        len(cells),
    ).format(
        count=format_number(len(cells)),
        place=comparison.label(cells[0]),
        before=format_percent(figures["ex_ante"][0]),
        observed=_("{share} of {rows}").format(
            share=format_percent(figures["observed"][0]), rows=count_of("row", int(figures["cases"][0]))
        ),
    )


def _cautions(learner: TableLearner, fit: Fit, comparison: Comparison, ex_post: Network) -> Iterator[str]:
    if count := len(comparison.absent):
        node, _state, given = comparison.place(comparison.absent[0])
        yield ngettext(
            "{count} combination of parents is absent from the data, and keeps the expert’s figures: {row}.",
            "{count} combinations of parents are absent from the data, and keep the expert’s figures, such as {row}.",
            count,
        ).format(
            count=format_number(count),
            row=_("“{node}” when {given}").format(node=learner.nodes[node].label, given=given),
        )
    parts = {at: learner.tree.part(fit.counts, at) for at, is_kept in enumerate(learner.is_kept) if not is_kept}
    untried = {
        parent
        for at, counts in parts.items()
        for axis, parent in enumerate(learner.tree.parents[at])
        if parent in learner.decisions and counts.any() and not all(part.any() for part in np.moveaxis(counts, axis, 0))
    }
    ruled = [at for at, node in enumerate(learner.nodes) if node.rule is not None]
    ended = [at for at in ruled if ex_post.by_id[learner.nodes[at].id].rule is None]
    opened = (learner.tree.tables == 0) & (fit.counts > 0.01)
    for template, nodes in (
        (
            _(
                "Not every option of {names} was tried. Those keep the expert’s figures, so check that the gap "
                "between the options is still believable."
            ),
            sorted(untried),
        ),
        (_("The data say nothing of {names}, so the expert’s figures stand."), comparison.untouched),
        (_("Never seen with all parents, so estimated by EM alone, and not tested: {names}."), comparison.untested),
        (_("Nothing tells the states of {names} apart, so what each has come to mean is arbitrary."), fit.unanchored),
        (_("The noisy rule of {names} gave way to a full table. Use “Leave as they are” to keep it."), ended),
        (_("Kept the rule, and learned nothing, for {names}."), [at for at in ruled if learner.is_kept[at]]),
        (
            _("The data show what the expert held to be impossible, in {names}."),
            np.flatnonzero(np.logical_or.reduceat(opened, learner.tree.table_starts[:-1])).tolist(),
        ),
    ):
        if nodes:
            yield template.format(names=quoted([learner.nodes[at].label for at in nodes]))
    if not fit.has_settled:
        yield _("EM was still improving when it stopped. Raise “Most rounds” above {count}.").format(count=fit.rounds)
