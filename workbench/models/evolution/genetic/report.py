"""What the search found, in words and tables."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from workbench.core.blocks import EXACT, PERCENT, Block, Listing, Value
from workbench.core.numbers import format_number, format_percent
from workbench.core.table import Column, Table
from workbench.core.words import _, listed
from workbench.models.evolution.genetic.averaging import SURE
from workbench.models.evolution.genetic.engine import Member
from workbench.models.evolution.genetic.problem import Choice, Problem
from workbench.models.exploring.pointers import sentences
from workbench.models.exploring.probing import differs
from workbench.models.exploring.subject import style_of, written

FEWEST_DIGITS, MOST_DIGITS, ROUNDINGS = 4, 10, 64
# Rounding the choices may cost this share of the result.
ROUNDING_LOSS = 1e-4
# Fresh draws belie the search if they differ by this many standard errors, or a constraint holds this much less often.
SURPRISE, SLIPPAGE = 4, 0.02


class Report:
    """`tried` counts the cases if every one was tried, and is else 0. The `uncertain` inputs bear on the answer."""

    def __init__(self, problem: Problem, best: Member, tried: int, uncertain: Sequence[str]) -> None:
        self._problem, self._tried, self.is_allowed = problem, tried, best.violation == 0
        self.case, self._figures = problem.case(best.positions), problem.figures(best.positions[None])
        self._broken = [bool(np.any(each)) for each in problem.violations(self._figures)]
        self._best, present = problem.sign * best.score + 0.0, problem.figures_with({})
        self._now = float(present[problem.output.name][0])
        self._is_now_allowed = not any(np.any(each) for each in problem.violations(present))
        roundings = (self._rounded(digits) for digits in range(FEWEST_DIGITS, MOST_DIGITS))
        self._shown, self._reached = next(filter(None, roundings), (self.case, self._best))
        self._uncertain, self._shares = listed(uncertain, 5), dict[str, float]()
        if averaging := problem.averaging:
            self._fresh = averaging.trial({**problem.given, **self._shown}, is_fresh=True)
            self._shares = self._fresh.shares
            if averaging.is_output_uncertain:
                self._best = self._reached = self._fresh.mean
                self._now = averaging.trial(problem.given, is_fresh=True).mean

    def _rounded(self, digits: int) -> tuple[dict[str, float | str], float] | None:
        """The choices as people will copy them, and their result: rounded up or down so as to stay allowed."""
        problem, random = self._problem, np.random.default_rng(0)
        cases = {name: np.full(ROUNDINGS, value) for name, value in self.case.items()}
        for choice in (each for each in problem.choices if not each.size and each.input.kind == "number"):
            value = float(self.case[choice.name])
            scale = 10.0 ** np.clip(digits - 1 - np.floor(np.log10(abs(value) or 1)), 0, 300)
            rounded = np.where(random.random(ROUNDINGS) < 0.5, np.floor(value * scale), np.ceil(value * scale))
            rounded[0] = np.round(value * scale)
            cases[choice.name] = np.clip(rounded / scale, choice.low, choice.high)
        answers = (figures := problem.figures_with(cases))[problem.output.name]
        is_near = np.isclose(answers, self._best, ROUNDING_LOSS, 1e-9 * problem.spread)
        is_safe = is_near & (sum(problem.violations(figures)) == 0) | (not self.is_allowed)
        at = int(is_safe.argmax())
        return ({name: own[at].item() for name, own in cases.items()}, float(answers[at])) if is_safe[at] else None

    def verdict(self) -> str:
        return sentences(self._finding(), *self._basis())

    def _basis(self) -> Iterator[str]:
        """What was done about the uncertain inputs."""
        if not (averaging := self._problem.averaging):
            if self._uncertain:
                message = _("This holds {names} at the likely value: on average, other choices may do better.")
                yield message.format(names=self._uncertain)
            return
        if averaging.is_output_uncertain and self.is_allowed:
            message = _("This seeks the best average over the uncertainty in {names}, measured on {count} fresh draws.")
            yield message.format(names=self._uncertain, count=format_number(averaging.fresh_count))
        if self._shares:
            weakest = min(self._shares, key=self._shares.__getitem__)
            message = _(
                "An uncertain constraint must hold in {sure} of the draws: {text} holds in {share} of fresh ones."
            )
            yield message.format(sure=format_percent(SURE), text=weakest, share=format_percent(self._shares[weakest]))

    def doubts(self) -> Iterator[str]:
        if not (averaging := self._problem.averaging) or not self.is_allowed:
            return
        fresh, searched = self._fresh, averaging.trial({**self._problem.given, **self._shown}, is_fresh=False)
        if fresh.unanswered:
            message = _("The average leaves out {share} of the fresh draws, which have no answer.")
            yield message.format(share=format_percent(fresh.unanswered, 2))
        is_off = abs(fresh.mean - searched.mean) > SURPRISE * searched.deviation / averaging.count**0.5
        if (is_off and differs(fresh.mean, searched.mean)) or min(fresh.shares.values(), default=1) < SURE - SLIPPAGE:
            message = _(
                "Fresh draws turn out otherwise than the {count} of the search, which may have missed rare cases. "
                "Compare these choices with others in a risk analysis."
            )
            yield message.format(count=format_number(averaging.count))

    def _finding(self) -> str:
        problem, output = self._problem, self._problem.output
        if not self.is_allowed:
            broken = listed((c.text for c, is_so in zip(problem.constraints, self._broken, strict=True) if is_so), 3)
            start = _("No choices meet all the constraints.")
            start = start if self._tried else _("No choices were found that meet all the constraints.")
            advice = _("The nearest still breaks {broken}. Loosen a constraint, or widen a range.")
            return sentences(start, advice.format(broken=broken))
        words = {"output": output.name, "best": written(output, self._best), "now": written(output, self._now)}
        is_average = bool(problem.averaging and problem.averaging.is_output_uncertain)
        if is_average:
            words["output"] = _("Average {output}").format(output=output.name)
        if self._is_now_allowed and problem.sign * (self._now - self._best) > 0 and differs(self._best, self._now):
            message = _("Keep things as they are: {output} is {now} now, and the best fixed choices found give {best}.")
            return message.format(**words)
        if is_average or written(output, self._reached) != words["best"]:
            words["best"] = _("about {best}").format(best=words["best"])
        if not self._is_now_allowed:
            gain = _("{output} is then {best}. The present choices break a constraint.")
        elif np.isnan(self._now) or not differs(self._best, self._now):
            gain = _("{output} is then {best}.")
        else:
            gain = _("{output} is then {best}, against {now} now.")
        proof = _("None of the {count} combinations does better.")
        if problem.averaging:
            proof = _("None of the {count} combinations does better on the draws of the search.")
        proof = proof.format(count=format_number(self._tried))
        return sentences(self._advice(), gain.format(**words), proof if self._tried else "")

    def _advice(self) -> str:
        choices, case = self._problem.choices, self._shown
        if all(case[choice.name] == choice.input.base for choice in choices):
            return _("Keep your choices.")
        switches = [c.name for c in choices if (c.size, c.low, c.high) == (2, 0, 1)]
        taken, rest = [name for name in switches if case[name]], [c for c in choices if c.name not in switches]
        take = _("Take {names}.") if taken else _("Leave out {names}.")
        pairs = (_("{input} to {value}").format(input=c.name, value=self._written(c, case[c.name])) for c in rest)
        return sentences(
            take.format(names=listed(taken or switches, 10)) if switches else "",
            _("Set {case}.").format(case=listed(pairs, 5)) if rest else "",
        )

    def values(self) -> Iterator[Value]:
        output, style = self._problem.output, style_of(self._problem.output)
        yield Value("best", output.name, self._best if self.is_allowed else None, style, "data")
        yield Value("now", _("As it stands"), None if np.isnan(self._now) else self._now, style, "data")
        yield Value("feasible", _("Constraints met"), "yes" if self.is_allowed else "no", prominence="data")

    def tables(self) -> Iterator[Block]:
        choices, values = self._problem.choices, list(self._shown.values())
        names = [choice.name for choice in choices]
        shown = {
            "name": names,
            "setting": [self._written(choice, value) for choice, value in zip(choices, values, strict=True)],
            "now": [self._written(choice, choice.input.base) for choice in choices],
            "range": [self._range_words(choice, value) for choice, value in zip(choices, values, strict=True)],
        }
        headings = {"name": _("Choice"), "setting": _("Set to"), "now": _("Now"), "range": _("Range")}
        title = _("The best choices") if self.is_allowed else _("The nearest miss, which is not allowed")
        yield Listing("choices", title, Table(shown), headings)
        if self._problem.constraints:
            yield self._constraints()
        if self.is_allowed:
            numbers = [None if isinstance(value, str) else value for value in self.case.values()]
            categories = [value if isinstance(value, str) else None for value in values]
            table = Table({"name": names, "value": numbers} | ({"category": categories} if any(categories) else {}))
            headings |= {"value": _("Value"), "category": _("Category")}
            yield Listing("solution", _("Before rounding"), table, headings, {"value": EXACT}, prominence="working")

    def _constraints(self) -> Listing:
        rows: list[tuple[Any, ...]] = []
        for each, scales, is_broken in zip(self._problem.constraints, self._problem.scales, self._broken, strict=True):
            way = each.ways[0]
            sides = [float(np.ravel(side)[0]) for side in way.sides(self._figures)]
            is_plain = len(each.ways) == 1 and way.sign != "≠" and np.isfinite(sides).all()
            is_tight = is_plain and abs(sides[0] - sides[1]) <= 1e-6 * scales[0]
            state = _("broken") if is_broken else _("at its limit") if is_tight else _("met")
            rows.append((each.text, *(sides if is_plain else (None, None)), state))
        headings = {"constraint": _("Constraint"), "value": _("Comes to"), "limit": _("Limit"), "state": ""}
        table = Table(dict(zip(headings, map(list, zip(*rows, strict=True)), strict=True)))
        if not self._shares:
            return Listing("constraints", _("Constraints"), table, headings)
        shares = Column.of("holds_in", [self._shares.get(each.text) for each in self._problem.constraints])
        note = _("An uncertain constraint is shown as it stands in the draw that is harder than {sure} of them.")
        return Listing(
            "constraints",
            _("Constraints"),
            Table([*table.columns, shares]),
            headings | {"holds_in": _("Holds in")},
            {"holds_in": PERCENT},
            note=note.format(sure=format_percent(SURE)),
        )

    def _written(self, choice: Choice, value: float | str) -> str:
        if isinstance(value, str) or choice.input.kind == "date" or choice.input.percent:
            return written(choice.input, value)
        return format_number(value, choice.input.unit, MOST_DIGITS)

    def _range_words(self, choice: Choice, value: float | str) -> str:
        if len(choice.listed):
            return listed((self._written(choice, each) for each in choice.listed.tolist()), 4)
        is_at_end = choice.size != 2 and value in (choice.low, choice.high)
        message = _("{low} to {high}: at the end") if is_at_end else _("{low} to {high}")
        return message.format(low=self._written(choice, choice.low), high=self._written(choice, choice.high))
