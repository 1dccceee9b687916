"""The `decision-tree` method."""

from typing import Annotated

from workbench.core.blocks import Style, Value
from workbench.core.errors import Refusal
from workbench.core.method import method
from workbench.core.result import Result
from workbench.core.settings import Setting
from workbench.core.stepping import Timeline
from workbench.core.words import _, listed
from workbench.models.decision.settings import Losses, Unit
from workbench.models.decision.trees import policy
from workbench.models.decision.trees.branches import DecisionTree
from workbench.models.decision.trees.editing import starting_tree
from workbench.models.decision.trees.information_blocks import information_blocks
from workbench.models.decision.trees.profiles import comparison, profiles_of, risk_blocks
from workbench.models.decision.trees.rollback import Rollback
from workbench.models.decision.trees.rows import tree_listing
from workbench.models.decision.trees.switching import switch_blocks

LEAST_TOLERANCE = 1e-9
_TOLERANCE = Setting(
    _("Risk tolerance"),
    _(
        "About the largest sum that you would play for, on an even chance of winning it or losing half of it. "
        "A negative figure seeks risk."
    ),
    unset=_("Neutral"),
)


@method("decision-tree", _("Decision tree"), _("What should I do now, and what next?"), starter=starting_tree)
def decision_tree(
    tree: Annotated[DecisionTree, Setting(_("Decision tree"), _("Choices and chances in turn, with their payoffs."))],
    *,
    losses: Losses = False,
    risk_tolerance: Annotated[float | None, _TOLERANCE] = None,
    unit: Unit = "",
) -> Result:
    """Rolls a tree back to its best policy, with the risks, the value of information and what would change it.

    When: decisions and chances follow one another, as when you can test before you invest.

    Reading: each node shows what the best policy is worth from there. The worth of information is the most that you
    should pay for it.

    Source: Raiffa, Decision Analysis: Introductory Lectures on Choices under Uncertainty (1968).
    """
    if risk_tolerance is not None and abs(risk_tolerance) < LEAST_TOLERANCE:
        message = _("A risk tolerance cannot be 0. Leave it empty to go by expected value.")
        raise Refusal(message, setting="risk_tolerance")
    tree = tree.judged(losses, risk_tolerance, unit)
    tree.require_finished()
    rollback = Rollback(tree)
    steps, profiles, amount = policy.steps_of(rollback), profiles_of(rollback), Style(tree.outlook.unit)
    value, expected = float(rollback.values[0]), float(rollback.reach @ (rollback.values * tree.outline.is_end))
    values = [
        Value("winners", _("Winners"), tuple(tree.branches[at].label for at in rollback.best(0)), prominence="data"),
        Value("score", policy.measure(rollback).capitalize(), value, amount, "data"),
        Value("expected_value", _("Expected value"), expected if risk_tolerance else value, amount, "data"),
    ]
    if risk_tolerance:
        values.append(Value("risk_premium", _("Risk premium"), tree.outlook.sign * (expected - value), amount))
    blocks = (
        *policy.policy_blocks(rollback, steps),
        comparison(rollback, profiles),
        *values,
        *switch_blocks(rollback),
        *information_blocks(rollback),
        *risk_blocks(rollback, profiles),
        tree_listing(tree),
        rollback.listing(),
        rollback.assumptions(),
    )
    return Result(policy.verdict(rollback, steps), blocks, _warnings(tree), timeline=Timeline(rollback))


def _warnings(tree: DecisionTree) -> tuple[str, ...]:
    message = _("The probabilities at {nodes} add up to nearly 100%, and were scaled to make it exact.")
    rescaled = tree.figures.rescaled
    return (message.format(nodes=listed(map(tree.title, rescaled), most=3)),) if rescaled else ()
