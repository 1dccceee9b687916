"""What a risk analysis comes to, in words: the verdict, and what would change it."""

import math
from collections.abc import Iterator

import numpy as np

from workbench.core.blocks import Style
from workbench.core.numbers import format_percent
from workbench.core.words import _
from workbench.models.risk.drivers import Driver, Range
from workbench.models.risk.study import Study

WEAKEST_DRIVER, MOST_SWITCHES = 0.01, 3


def verdict_of(study: Study) -> str:
    own, errors = study.own, study.errors
    figures = {name: about(study, own[name], errors[name]) for name in ("mean", "p10", "p90")}
    if np.ptp(study.curves[study.chosen]) == 0:
        spread = _("{name} is {mean} in every draw.")
    elif own["p10"] == own["p90"]:
        spread = _("{name} averages about {mean}, and is usually {p10}.")
    else:
        spread = _("{name} averages about {mean}, and lies between {p10} and {p90} eight times in ten.")
    sentences = [*_recommendation(study), spread.format(name=study.output.name, **figures)]
    if study.stakes.threshold is not None:
        sentences.append(_chance_of_loss(study))
    if len(study.names) == 1 and study.drivers[0].share >= WEAKEST_DRIVER:
        sentences.append(_("To narrow that, pin down {name} first.").format(name=study.drivers[0].input.name))
    if study.stakes.threshold is None:
        sentences.append(_("For the chance of doing worse than some level, set a threshold."))
    if failed := study.trials.failed:
        message = _("This leaves out {share} of the draws, which have no answer.")
        sentences.append(message.format(share=format_percent(failed / study.draws, 2)))
    return " ".join(sentences)


def about(study: Study, value: float, error: float) -> str:
    """Without digits that sampling leaves in doubt, though never with fewer than three."""
    if value and error and not study.style.percent:
        three_digits = 2 - math.floor(math.log10(abs(value)))
        decimals = max(three_digits, -math.ceil(math.log10(error)))
        # Rounding a digit that is not shown could move one that is.
        value = round(value, decimals) if decimals < max(0, three_digits + 1) else value
    return study.style.write(value)


def loss_in_words(study: Study) -> str:
    """Completes "The chance of …"."""
    stakes = study.stakes
    if stakes.threshold == 0 and not stakes.minimize and not study.output.percent:
        return _("loss")
    side = _("going over {threshold}") if stakes.minimize else _("falling below {threshold}")
    return side.format(threshold=study.style.write(stakes.threshold))


def what_would_change_it(study: Study) -> str:
    if len(study.names) == 1:
        return " ".join(_levers(study))
    switches = sorted((driver for driver in study.drivers if driver.gain > 0), key=lambda driver: -driver.gain)
    sentences = [sentence for driver in switches[:MOST_SWITCHES] for sentence in _switches(study, driver)]
    if switches:
        message = _("Knowing {name} before choosing would be worth about {gain}.")
        sentences.append(message.format(name=switches[0].input.name, gain=about(study, *[switches[0].gain] * 2)))
    else:
        sentences.append(_("No one input changes the choice, even in its lowest or highest tenth."))
    return " ".join([*sentences, _caution(study)])


def _recommendation(study: Study) -> Iterator[str]:
    if len(study.names) == 1:
        return
    first, second = study.ranking[:2]
    leads = study.stakes.sign * (study.outcomes - study.trials.outcomes[second])
    lead, error = float(leads.mean()), float(study.trials.error(leads))
    if np.abs(leads).max() <= (rounding := 1e-12 * np.abs(study.outcomes).max()):
        message = _("“{first}” and “{second}” come out the same in every draw.")
    elif lead <= error + rounding:
        message = _(
            "“{first}” and “{second}” are too close to call on average, so choose by their risks. For “{first}”:"
        )
    elif study.stakes.minimize:
        message = _("Choose “{first}”: it averages {lead} less than “{second}”, and beats it in {share} of the draws.")
    else:
        message = _("Choose “{first}”: it averages {lead} more than “{second}”, and beats it in {share} of the draws.")
    share = format_percent(float(np.mean(leads > rounding)), 2)
    yield message.format(
        first=study.names[first], second=study.names[second], lead=about(study, lead, error), share=share
    )


def _chance_of_loss(study: Study) -> str:
    if (chance := study.own["chance_of_loss"]) == 0:
        message = _("The chance of {loss} is too small to show in any draw.")
    else:
        message = _("The chance of {loss} is {chance}.")
    return message.format(loss=loss_in_words(study), chance=format_percent(chance, 2))


def _levers(study: Study) -> Iterator[str]:
    driver = study.drivers[0]
    if driver.share < WEAKEST_DRIVER:
        yield _("No one input accounts for much of the spread.")
        return
    message = _("{name} accounts for {share} of the variance.")
    yield message.format(name=driver.input.name, share=format_percent(driver.share, 2))
    means = driver.means
    for group in (np.argmin(study.stakes.sign * means), np.argmax(study.stakes.sign * means)):
        message = _("If it is {range}, {output} averages {mean} and the chance of {loss} is {chance}.")
        if study.stakes.threshold is None:
            message = _("If it is {range}, {output} averages {mean}.")
        yield message.format(
            range=_range(driver, driver.ranges[group]),
            output=study.output.name,
            mean=about(study, means[group], abs(means[group])),
            chance=format_percent(driver.losses[group], 2),
            loss=loss_in_words(study),
        )


def _switches(study: Study, driver: Driver) -> Iterator[str]:
    for other in study.ranking[1:]:
        if ranges := [_range(driver, ends) for winner, ends in driver.wins if winner == other]:
            message = _("“{other}” does better if {name} is {ranges}.")
            yield message.format(other=study.names[other], name=driver.input.name, ranges=_(" or ").join(ranges))


def _caution(study: Study) -> str:
    shortfalls = [figures["expected_shortfall"] for figures in study.figures]
    safest, chosen = int(np.argmax(study.stakes.sign * np.array(shortfalls))), study.chosen
    if abs(shortfalls[safest] - shortfalls[chosen]) <= study.errors["expected_shortfall"]:
        return _("Caution would not change it: no other does better in its worst cases.")
    message = _("If the worst cases matter most, choose “{safest}”: its worst {tail} average {safer}, against {own}.")
    safer, own = (about(study, shortfalls[at], study.errors["expected_shortfall"]) for at in (safest, chosen))
    return message.format(safest=study.names[safest], tail=format_percent(study.stakes.tail), safer=safer, own=own)


def _range(driver: Driver, ends: Range) -> str:
    style = Style(driver.input.unit, driver.input.percent, 3)
    low, high = ("" if end is None else style.write(end) for end in ends)
    if low == high:
        return low
    if low and high:
        return _("about {low} to {high}").format(low=low, high=high)
    return _("about {low} or more").format(low=low) if low else _("up to about {high}").format(high=high)
