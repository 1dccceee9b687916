"""A decision in plain words: what wins, who agrees, and what would change it."""

from dataclasses import dataclass
from functools import cached_property

from workbench.core.numbers import format_number, format_percent
from workbench.core.words import _, ngettext
from workbench.models.columns import quoted
from workbench.models.decision.problem import Problem
from workbench.models.decision.rules import Criterion, applicable
from workbench.models.decision.switches import Sweep, optimism_sweep, probability_sweeps, runner_up, slack


@dataclass(frozen=True)
class Advice:
    problem: Problem
    governing: Criterion
    unit: str

    @cached_property
    def winners(self) -> list[int]:
        return self.governing.winners(self.problem)

    @property
    def is_clear(self) -> bool:
        return len(self.winners) == 1 < len(self.problem.options)

    @cached_property
    def sweeps(self) -> dict[int, Sweep]:
        return probability_sweeps(self.problem)

    @cached_property
    def closest_scenario(self) -> int | None:
        """The scenario whose probability has least far to move before expected value chooses otherwise."""
        if not self.sweeps:
            return None
        assert self.problem.probabilities is not None
        winner = int((self.problem.gains @ self.problem.probabilities).argmax())
        distances = {
            scenario: round(abs(switches[0][0] - sweep.now), 12)
            for scenario, sweep in self.sweeps.items()
            if (switches := sweep.switches(winner))
        }
        return min(distances, key=lambda scenario: (distances[scenario], self.sweeps[scenario].now), default=None)

    def verdict(self) -> str:
        return f"{self._choice()} {self._agreement()}"

    def changes(self) -> list[str]:
        if not self.is_clear:
            return [_("The smallest change could settle the tie.")] if len(self.winners) > 1 else []
        return [*self._probability_change(), *self._optimism_changes(), self._payoff_change()]

    def dominance(self) -> list[str]:
        template = _("{option} is dominated: {other} is never worse, and sometimes better.")
        dominated = self.problem.dominated
        if len(dominated) > 3:
            return [_("{options} are dominated by other options.").format(options=self._names(list(dominated)))]
        return [template.format(option=self._names([own]), other=self._names([by])) for own, by in dominated.items()]

    def _names(self, options: list[int]) -> str:
        return quoted([self.problem.options[option] for option in options], 5)

    def _choice(self) -> str:
        scores, merits = self.governing.scores(self.problem), self.governing.merits(self.problem)
        score = float(scores[self.winners[0]])
        words = {"winner": self._names(self.winners), "measure": self.governing.measured(self.problem)}
        if self.is_clear:
            rival = runner_up(self.problem, merits, self.winners[0])
            own, other = told_apart(score, float(scores[rival]), self.unit)
            template = _("Choose {winner}: its {measure} is {score}, against {other} for {rival}.")
            return template.format(score=own, other=other, rival=self._names([rival]), **words)
        words["score"] = format_number(score, self.unit)
        if len(self.winners) == 1:
            return _("{winner} is the only option: its {measure} is {score}.").format(**words)
        sound = [option for option in self.winners if option not in self.problem.dominated]
        if len(sound) == 1:
            template = _("{winner} tie: the {measure} of each is {score}. Choose {sound}, which is never worse.")
            return template.format(sound=self._names(sound), **words)
        return _("{winner} tie: the {measure} of each is {score}.").format(**words)

    def _agreement(self) -> str:
        others = [criterion for criterion in applicable(self.problem) if criterion is not self.governing]
        agreeing = sum(bool(set(criterion.winners(self.problem)) & set(self.winners)) for criterion in others)
        if agreeing in (0, len(others)):
            return _("Every other criterion agrees.") if agreeing else _("No other criterion agrees.")
        template = ngettext(
            "{count} of the {all} other criteria agrees.", "{count} of the {all} other criteria agree.", agreeing
        )
        return template.format(count=agreeing, all=len(others))

    def _probability_change(self) -> list[str]:
        if not self.governing.needs_probabilities:
            return []
        if self.closest_scenario is None:
            return [_("No one scenario’s probability can change this choice.")]
        what = _("the probability of “{scenario}”").format(scenario=self.problem.scenarios[self.closest_scenario])
        return self._switches(self.sweeps[self.closest_scenario], what)[:1]

    def _optimism_changes(self) -> list[str]:
        if self.governing.id != "hurwicz":
            return []
        return self._switches(optimism_sweep(self.problem), _("optimism")) or [_("It wins at any optimism.")]

    def _switches(self, sweep: Sweep, what: str) -> list[str]:
        rising = _("{rival} wins if {what} rises from {now} to over {point}.")
        falling = _("{rival} wins if {what} falls from {now} to under {point}.")
        return [
            (rising if point > sweep.now else falling).format(
                rival=self._names([rival]), what=what, now=format_percent(sweep.now), point=format_percent(point)
            )
            for point, rival in sweep.switches(self.winners[0])
        ]

    def _payoff_change(self) -> str:
        amount, rival = slack(self.problem, self.governing, self.winners[0])
        template = (
            _("{rival} wins if {winner} costs over {amount} more in every scenario.")
            if self.problem.sign < 0
            else _("{rival} wins if {winner} pays over {amount} less in every scenario.")
        )
        names = {"rival": self._names([rival]), "winner": self._names(self.winners)}
        return template.format(amount=format_number(amount, self.unit), **names)


def told_apart(first: float, second: float, unit: str = "", digits: int = 4) -> tuple[str, str]:
    """Two figures, with as many digits as it takes to show that they differ."""
    digits = next(
        (n for n in range(digits, 16) if format_number(first, digits=n) != format_number(second, digits=n)), 16
    )
    return format_number(first, unit, digits), format_number(second, unit, digits)
