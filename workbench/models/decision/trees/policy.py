"""The best policy in plain words."""

from typing import NamedTuple

import numpy as np

from workbench.core.blocks import PERCENT, Block, Listing, Text
from workbench.core.numbers import format_number
from workbench.core.table import Table
from workbench.core.words import _, listed
from workbench.models.columns import quoted
from workbench.models.decision.advice import told_apart
from workbench.models.decision.trees.rollback import Rollback

MOST_IN_VERDICT, MOST_SAID = 2, 8


class Step(NamedTuple):
    """A decision that the best policy can come to. `seen` are the chance nodes on the way, with their outcomes."""

    at: int
    seen: tuple[tuple[str, str], ...]
    decision: str
    choice: str


def steps_of(rollback: Rollback) -> list[Step]:
    outline, branches = rollback.outline, rollback.tree.branches
    return [
        Step(
            at,
            tuple(
                (branches[outline.parents[s]].name, branches[s].label)
                for s in outline.path(at)
                if outline.is_outcome[s]
            ),
            branches[at].name,
            _(" or ").join(f"“{branches[best].label}”" for best in rollback.best(at)),
        )
        for at in np.flatnonzero(outline.is_decision & (rollback.reach > 0)).tolist()
    ]


def verdict(rollback: Rollback, steps: list[Step]) -> str:
    later = _sentences([step for step in steps if step.at])
    is_short = len(later) <= MOST_IN_VERDICT and len(rollback.best(0)) < 2
    return " ".join([_first_choice(rollback), *later * is_short])


def policy_blocks(rollback: Rollback, steps: list[Step]) -> list[Block]:
    if not steps:
        return []
    said, branches = _sentences(steps), rollback.tree.branches
    if len(rollback.best(0)) > 1 and len(said) > 1:
        said.insert(1, _("After “{option}”:").format(option=branches[rollback.best(0)[0]].label))
    if len(said) > MOST_SAID:
        said[MOST_SAID:] = [
            _("The table of the policy has all {count} decisions.").format(count=format_number(len(steps)))
        ]
    table = {
        "when": [", ".join(f"{node}: {outcome}" for node, outcome in step.seen) or _("At the start") for step in steps],
        "decision": [step.decision for step in steps],
        "choice": [_(" or ").join(branches[at].label for at in rollback.best(step.at)) for step in steps],
        "probability": rollback.reach[[step.at for step in steps]],
    }
    headings = {"when": _("When"), "decision": _("Decision"), "choice": _("Choose"), "probability": _("Chance")}
    return [
        Text("plan", _("The best policy"), "\n".join(said)),
        Listing(
            "policy",
            _("The policy, decision by decision"),
            Table(table),
            headings,
            {"probability": PERCENT},
            prominence="working",
        ),
    ]


def measure(rollback: Rollback) -> str:
    if rollback.outlook.aversion:
        return _("certainty equivalent")
    return _("expected cost") if rollback.outlook.losses else _("expected value")


def _first_choice(rollback: Rollback) -> str:
    options, winners, branches = rollback.outline.first_options, rollback.best(0), rollback.tree.branches
    words = {"measure": measure(rollback), "value": rollback.outlook.write(rollback.values[0])}
    if not options:
        return _("Nothing is to be chosen until “{name}” is known. The {measure} is {value}.").format(
            name=branches[0].name, **words
        )
    words["winner"] = quoted([branches[at].label for at in winners], 5)
    if len(winners) > 1:
        return _("{winner} tie: the {measure} of each is {value}.").format(**words)
    if len(options) == 1:
        return _("{winner} is the only option: its {measure} is {value}.").format(**words)
    rival = max((at for at in options if at not in winners), key=lambda at: rollback.gains[at])
    words["value"], other = told_apart(rollback.values[0], rollback.values[rival], rollback.outlook.unit)
    template = _("Choose {winner}: its {measure} is {value}, against {other} for “{rival}”.")
    return template.format(other=other, rival=branches[rival].label, **words)


def _sentences(steps: list[Step]) -> list[str]:
    """Outcomes of one chance node that call for the same choice share a sentence."""
    groups: dict[object, list[Step]] = {}
    for step in steps:
        key = (step.seen[:-1], step.seen[-1][0], step.decision, step.choice) if step.seen else step.at
        groups.setdefault(key, []).append(step)
    said = []
    for group in groups.values():
        _at, seen, decision, choice = group[0]
        last = [(seen[-1][0], _(" or ").join(dict.fromkeys(step.seen[-1][1] for step in group)))] if seen else []
        when = listed(_("“{node}” is {outcome}").format(node=node, outcome=own) for node, own in (*seen[:-1], *last))
        template = _("If {when}, choose {choice} at “{decision}”.") if seen else _("At “{decision}”, choose {choice}.")
        if seen and decision.rstrip("?").casefold() in choice.casefold():
            template = _("If {when}, choose {choice}.")
        said.append(template.format(when=when, choice=choice, decision=decision))
    return said
