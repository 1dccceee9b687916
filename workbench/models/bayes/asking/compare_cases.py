"""A network's saved cases side by side, with the prior and the present findings."""

from collections.abc import Mapping, Sequence
from typing import Annotated, NamedTuple

import numpy as np

from workbench.core.blocks import PERCENT, Block, Chart, Listing
from workbench.core.chart import Areas, Axis
from workbench.core.errors import Refusal
from workbench.core.method import method
from workbench.core.numbers import format_number, format_percent
from workbench.core.progress import report_progress
from workbench.core.result import OUTPUT, Result
from workbench.core.settings import Setting
from workbench.core.table import Table
from workbench.core.words import _, unique_names
from workbench.models.bayes.asking.questions import ROUNDING, STATED, falling
from workbench.models.bayes.findings import finding_names, weight_names
from workbench.models.bayes.infer import infer
from workbench.models.bayes.network import Network
from workbench.models.bayes.nodes import Node, state_name
from workbench.models.bayes.situation import NONE, Asked, Do, Evidence, Known, Likelihoods, Remembers

MOST_NODES = 6


class Answer(NamedTuple):
    name: str
    known: Known
    result: Result
    probabilities: dict[str, np.ndarray]


@method("compare-cases", _("Compare cases"), _("How do my saved cases differ?"), purpose="look")
def compare_cases(
    network: Asked,
    *,
    nodes: Annotated[
        Sequence[str],
        Setting(_("Nodes"), _("The nodes to compare. With none, those that differ most."), nodes=STATED),
    ] = (),
    evidence: Evidence = NONE,
    do: Do = NONE,
    likelihoods: Likelihoods = NONE,
    remembers: Remembers = True,
) -> Result:
    """Sets the probabilities in each saved case beside those with no findings and with the present ones.

    In an influence diagram, each case has its own best policy and expected utility.

    When: after saving two or more sets of findings, such as seeing a defence and installing it.

    Reading: each case has a column of probabilities. The verdict names the state that differs most.

    Source: Pearl, Probabilistic Reasoning in Intelligent Systems (1988).
    """
    flat, present = network.flat, Known(evidence, do, likelihoods, remembers)
    is_given = bool(evidence or do or likelihoods)
    if not (network.cases or is_given):
        raise Refusal(_("There is nothing to compare yet. Enter some findings, and save them as a case."))
    names = unique_names(["node", "state", *(case.name for case in network.cases), _("No findings"), _("Now")])[2:]
    answers, warnings = [_answer(network, names[-2], Known(remembers=remembers))], []
    for at, (name, case) in enumerate(zip(names, network.cases, strict=False)):
        report_progress(at / len(network.cases))
        try:
            seen, done = finding_names(flat, case.evidence), finding_names(flat, case.do)
            answers.append(_answer(network, name, Known(seen, done, weight_names(flat, case.likelihoods), remembers)))
        except Refusal as refusal:
            warnings.append(_("The case “{case}” is left out. {cause}").format(case=case.name, cause=refusal))
    if is_given:
        answers.append(_answer(network, names[-1], present))
    for answer in answers:
        own = (warning for warning in answer.result.warnings if warning not in network.notes)
        warnings += [_("In “{case}”: {warning}").format(case=answer.name, warning=warning) for warning in own]
    stated = [flat.node(name) for name in nodes] or [node for node in flat.nodes if node.states]
    if not stated:
        raise Refusal(_("The network has no node with states to compare."))
    gaps = [_gaps(node, answers) for node in stated]
    order = falling([gap.max() for gap in gaps]).tolist()
    shown = stated if nodes else [stated[at] for at in order[:MOST_NODES]]
    lead, state = stated[order[0]], int(falling(gaps[order[0]])[0])
    blocks: list[Block] = [_chart(lead, answers), _listing(shown, answers, len(stated))]
    verdict = _verdict(lead, state, answers)
    if has_utility := any(node.is_value for node in flat.nodes):
        verdict = f"{_utility_verdict(answers)} {verdict}"
    blocks.insert(0 if has_utility else 2, _summary(answers, has_utility))
    return Result(verdict, tuple(blocks), tuple(warnings))


def _answer(network: Network, name: str, known: Known) -> Answer:
    result = infer(network, **known._asdict())
    nodes = [node for node in network.flat.nodes if node.states]
    ends = np.cumsum([len(node.states) for node in nodes], dtype=int)
    parts = np.split(result.tables["posteriors"]["probability"].values, ends)
    by_name = {node.name: part for node, part in zip(nodes, parts, strict=False)}
    seen, done = (_spelt(network.flat, states) for states in (known.evidence, known.do))
    return Answer(name, known._replace(evidence=seen, do=done), result, by_name)


def _spelt(flat: Network, states: Mapping[str, str]) -> dict[str, str]:
    """With the names as the network has them, whatever letter case or title they were given in."""
    nodes = ((flat.node(name), state) for name, state in states.items())
    return {node.name: node.states[node.find_state(state)] for node, state in nodes}


def _in_words(known: Known) -> str:
    seen = [f"{node} = {state}" for node, state in known.evidence.items()]
    done = [f"do({node} = {state})" for node, state in known.do.items()]
    return ", ".join([*seen, *done, *(_("{node} (uncertain finding)").format(node=node) for node in known.likelihoods)])


def _inferred(node: Node, answers: list[Answer]) -> list[Answer]:
    """That a node differs where it was itself entered is no news."""
    return [answer for answer in answers if node.name not in (*answer.known.evidence, *answer.known.do)]


def _gaps(node: Node, answers: list[Answer]) -> np.ndarray:
    return np.asarray(np.ptp([answer.probabilities[node.name] for answer in _inferred(node, answers)], axis=0))


def _range(template: str, figures: Mapping[str, float], as_percent: bool, **more: str) -> str:
    low, high = min(figures, key=figures.__getitem__), max(figures, key=figures.__getitem__)
    least, most = ((format_percent if as_percent else format_number)(figures[case]) for case in (low, high))
    return template.format(low=low, high=high, least=least, most=most, **more)


def _verdict(node: Node, state: int, answers: list[Answer]) -> str:
    chances = {answer.name: float(answer.probabilities[node.name][state]) for answer in _inferred(node, answers)}
    if np.ptp(list(chances.values())) < ROUNDING:
        return _("Apart from what was entered, the probabilities are the same in every case.")
    template = _("{state} differs most: from {least} in “{low}” to {most} in “{high}”.")
    return _range(template, chances, True, state=state_name(node, state))


def _utility_verdict(answers: list[Answer]) -> str:
    utilities = {answer.name: answer.result.values["expected_utility"] for answer in answers}
    return _range(_("Expected utility runs from {least} in “{low}” to {most} in “{high}”."), utilities, False)


def _chart(node: Node, answers: list[Answer]) -> Chart:
    ends = np.cumsum([[0, *answer.probabilities[node.name]] for answer in answers], axis=1).T
    across = np.arange(len(answers)) + np.array([[-0.33], [0.33]])
    bars = tuple(Areas(ends[at : at + 2], across, at, state) for at, state in enumerate(node.states))
    x, y = Axis(_("Probability"), percent=True, limits=(0, 1)), Axis("", categories=tuple(a.name for a in answers))
    return Chart("cases", _("“{node}” in each case").format(node=node.label), x, y, bars)


def _listing(nodes: list[Node], answers: list[Answer], count: int) -> Listing:
    cells = [(node, state) for node in nodes for state in node.states]
    words = {"node": [node.name for node, _state in cells], "state": [state for _node, state in cells]}
    figures = {answer.name: np.concatenate([answer.probabilities[node.name] for node in nodes]) for answer in answers}
    marked = tuple(
        (row, column)
        for row, (node, state) in enumerate(cells)
        for column, answer in enumerate(answers, 2)
        if state in (answer.known.evidence.get(node.name), answer.known.do.get(node.name))
    )
    note = _("These are the {shown} of {count} nodes that differ most.").format(shown=len(nodes), count=count)
    notes = [note] * (len(nodes) < count) + [_("Marked states were entered.")] * bool(marked)
    headings, styles = {"node": _("Node"), "state": _("State")}, dict.fromkeys(figures, PERCENT)
    return Listing(OUTPUT, _("Probabilities"), Table(words | figures), headings, styles, marked, " ".join(notes))


def _summary(answers: list[Answer], has_utility: bool) -> Listing:
    columns = {"case": [answer.name for answer in answers]}
    if has_utility:
        columns["expected_utility"] = [answer.result.values["expected_utility"] for answer in answers]
        columns["choices"] = [_choices(answer.result) for answer in answers]
    columns["findings"] = [_in_words(answer.known) for answer in answers]
    headings = {"case": _("Case"), "expected_utility": _("Expected utility")}
    headings |= {"choices": _("Best choices"), "findings": _("What is known")}
    return Listing("summary", _("The cases"), Table(columns), headings, prominence="main" if has_utility else "working")


def _choices(result: Result) -> str:
    options: dict[object, set[object]] = {}
    for rule in result.tables["policy"].records():
        options.setdefault(rule["node"], set()).add(rule["choice"])
    depends = _("it depends")
    return "; ".join(f"{node}: {own.pop() or depends if len(own) == 1 else depends}" for node, own in options.items())
