"""The outcome of a contest, in words and as a table."""

import numpy as np
from msgspec.structs import replace

from workbench.core.blocks import PERCENT, Listing, Style
from workbench.core.numbers import format_number, format_percent
from workbench.core.words import _
from workbench.models.evaluation import ClassScore, NumberScore, Task
from workbench.models.evaluation.curves import Ranking, odds_sentence
from workbench.models.evaluation.scores import BRIEF
from workbench.models.prediction.comparing.contest import Contest, Run
from workbench.models.showing import headed_listing


def verdict(contest: Contest, task: Task, event: int, unit: str) -> str:
    best, target = contest.runs[0], task.target.name
    if not contest.beats(best, None):
        if contest.costs:
            is_always = isinstance(best.score, ClassScore) and contest.costs.blind_flags(best.score)[0]
            return (
                _("No model is clearly cheaper than always acting.")
                if is_always
                else _("No model is clearly cheaper than never acting.")
            )
        if any(contest.beats(run, None) for run in contest.runs):
            message = _(
                "{method} did best on the training rows, but on the test rows it does not clearly beat guessing."
            )
            return message.format(method=best.entrant.title)
        return _("On unseen rows, no model predicts {target} clearly better than guessing.").format(target=target)
    return f"{_achievement(contest, task, event, unit)} {_lead(contest)}".strip()


def _achievement(contest: Contest, task: Task, event: int, unit: str) -> str:
    best = contest.runs[0]
    score, names = best.score, {"method": best.entrant.title, "target": task.target.name}
    if isinstance(score, NumberScore):
        message = _(
            "{method} predicts {target} best: on unseen rows it explains {share}, and is typically {error} off."
        )
        return message.format(share=format_percent(score.r2), error=format_number(score.error, digits=3), **names)
    outcome = f"{task.target.name} = {task.classes[event]}"
    if contest.costs:
        message = _(
            "Use {method}, and act when it gives {outcome} more than {threshold}: "
            "errors then cost {cost} a case, against {blind} with no model."
        )
        cost, blind = (format_number(float(contest.losses(run).mean()), unit, 3) for run in (best, None))
        threshold = format_percent(max(best.threshold, 0))
        return message.format(outcome=outcome, threshold=threshold, cost=cost, blind=blind, **names)
    if contest.by_chances and (ranking := Ranking.of(score, event)):
        message = _(
            "{method} gives the best probabilities, though its likeliest answers are about as good as guessing."
        )
        return f"{message.format(**names)} {odds_sentence(score, ranking, outcome)}".strip()
    message = _("{method} predicts {target} best: it is right on {share} of unseen rows, and guessing on {baseline}.")
    return message.format(share=format_percent(score.accuracy), baseline=format_percent(score.baseline), **names)


def _lead(contest: Contest) -> str:
    best, *others = contest.runs
    others.sort(key=lambda run: contest.losses(run).mean())
    if not others:
        return ""
    if contest.losses(others[0]).mean() < contest.losses(best).mean():
        message = _("It was chosen on the training rows; on the test rows, {other} did better.")
    elif all(contest.beats(best, run) for run in others):
        message = _("It is clearly ahead of the next, {other}.")
    else:
        others = [run for run in others if not contest.beats(best, run)]
        message = _("Its lead over {other} could be chance.")
    return message.format(other=others[0].entrant.title)


def standings(contest: Contest, event: int, unit: str) -> Listing:
    best, runs = contest.runs[0], [*contest.runs, None]
    scores = [run.score if run else replace(best.score, predicted=best.score.guessed) for run in runs]
    blind = _("No model") if contest.costs else _("Guessing")
    columns = {"model": (_("Model"), np.array([run.entrant.title if run else blind for run in runs]))}
    if contest.costs:
        columns["cost"] = _("Cost a case"), np.array([contest.losses(run).mean() for run in runs])
        columns["threshold"] = _("Act above"), np.array([max(run.threshold, 0) if run else np.nan for run in runs])
    if classes := [score for score in scores if isinstance(score, ClassScore)]:
        areas = [found.auc if (found := Ranking.of(score, event)) else np.nan for score in classes[:-1]]
        columns["accuracy"] = _("Right"), np.array([score.accuracy for score in classes])
        columns["auc"] = _("AUC"), np.array([*areas, 0.5])
        columns["brier"] = _("Brier"), np.array([score.losses(score.predicted).mean() for score in classes])
    else:
        numbers = [score for score in scores if isinstance(score, NumberScore)]
        columns["r2"] = _("Explained (R²)"), np.array([score.r2 for score in numbers])
        columns["error"] = _("Typical error"), np.array([score.error for score in numbers])
    columns["standing"] = _("Against the first"), np.array(["", *(_standing(contest, run) for run in runs[1:])])
    columns["p_value"] = _("p"), np.array([np.nan, *(contest.p_value(best, run) for run in runs[1:])])
    styles = dict.fromkeys(("accuracy", "r2", "threshold"), PERCENT) | dict.fromkeys(("auc", "brier", "error"), BRIEF)
    styles["cost"] = Style(unit, digits=3)
    if contest.is_cross_validated:
        note = _(
            "All were tested on the same unseen rows. The first was picked for its score, which flatters it a little."
        )
    else:
        note = _("The order comes from folds of the training rows, and the scores from the rows marked as test.")
    if classes:
        note = f"{note} {_('AUC is 1 for a perfect ranking; Brier’s error of the probabilities is best at 0.')}"
    if contest.costs:
        note = f"{note} {_('“Right” counts the likeliest answers, whatever the threshold.')}"
    return headed_listing("models", _("The models"), columns, styles, marked=((0, 0),), note=note)


def _standing(contest: Contest, run: Run | None) -> str:
    if contest.beats(contest.runs[0], run):
        return _("Clearly worse")
    return _("Clearly better") if run and contest.beats(run, contest.runs[0]) else _("Could be as good")
