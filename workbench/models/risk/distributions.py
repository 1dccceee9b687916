"""The distributions that an uncertain input can have, as people type them and as draws use them."""

import re
from functools import lru_cache

import numpy as np

from workbench.core.cells import parse_number
from workbench.core.errors import Refusal
from workbench.core.model import Distribution
from workbench.core.numbers import format_exact
from workbench.core.words import _, find_name, listed
from workbench.models.risk.families import EDGE, FAMILIES, Family

NAMES = tuple(FAMILIES)
_OTHER_NAMES = {"triang": "triangular", "triangle": "triangular", "lognorm": "lognormal", "expon": "exponential"}
_OTHER_NAMES |= {"gaussian": "normal", "bernoulli": "yesno", "betapert": "pert"}

_LOG_ODDS, _STEPS = 28, 2**13


def read_distribution(text: str) -> Distribution | None:
    """None if the text is not written as a distribution, and a Refusal if it is a faulty one."""
    if not (found := re.fullmatch(r"=?\s*([A-Za-z][A-Za-z_/ -]*)\(([^()]*)\)", text.strip())):
        return None
    name = re.sub(r"^risk|(?<=yes)/|(?<=log)-|(?<=yes)-|[_ ]", "", found[1].lower())
    if (kind := _OTHER_NAMES.get(name, name)) not in FAMILIES:
        return None
    # A comma can part two numbers, or stand inside one.
    for parting in (";",) if ";" in found[2] else (r",\s+", ","):
        pieces = re.split(parting, found[2].strip())
        numbers = tuple(n for piece in pieces if not re.match(r"0\d", piece) and (n := parse_number(piece)) is not None)
        if len(numbers) == len(pieces) and _fits(FAMILIES[kind], len(numbers)):
            family_of(distribution := Distribution(kind, numbers))
            return distribution
    raise _miswritten(kind)


def write_distribution(distribution: Distribution) -> str:
    return f"{distribution.kind}({'; '.join(map(format_exact, distribution.parameters))})"


def example_of(kind: str) -> str:
    return write_distribution(Distribution(kind, FAMILIES[kind].example))


def family_of(distribution: Distribution) -> Family:
    """Its family, or a Refusal if its parameters make no sense."""
    kind, parameters = NAMES[find_name(distribution.kind, NAMES, _("distribution"))], distribution.parameters
    family = FAMILIES[kind]
    if not _fits(family, len(parameters)):
        raise _miswritten(kind)
    if not all(each == 0 or 1e-50 < abs(each) < 1e50 for each in parameters):
        raise Refusal(_("The numbers in {name}(…) are too large or too small to draw from.").format(name=kind))
    if not family.holds(*parameters):
        message = _("{name}(…) needs {needs}, as in {example}.")
        raise Refusal(message.format(name=kind, needs=family.needs, example=example_of(kind)))
    return family


@lru_cache(maxsize=1024)
def usual_range(distribution: Distribution) -> tuple[float, float, float]:
    """P10, the mean and P90. If the mean is not between those, as for a rare event, the range is widened."""
    family = family_of(distribution)
    mean = float(family.mean(*distribution.parameters))
    for tail in (0.1, 0.01, 1e-4, EDGE):
        low, high = family.quantile(np.array([tail, 1 - tail]), *distribution.parameters).tolist()
        if low < mean < high:
            break
    return min(low, mean), mean, max(high, mean)


def quantiles(distribution: Distribution, chances: np.ndarray) -> np.ndarray:
    """The value that a draw stays below with each of the `chances`, which lie strictly between 0 and 1."""
    family = family_of(distribution)
    if not family.is_slow:
        return np.asarray(family.quantile(chances, *distribution.parameters))
    values, rises = _tabulated(distribution)
    places = (np.log(chances / (1 - chances)) + _LOG_ODDS) * (_STEPS / (2 * _LOG_ODDS))
    below = places.astype(np.intp)
    return np.asarray(values[below] + (places - below) * rises[below])


@lru_cache(maxsize=256)
def _tabulated(distribution: Distribution) -> tuple[np.ndarray, np.ndarray]:
    """Quantiles at even steps of log-odds, along which even the tails are smooth enough to interpolate."""
    chances = 1 / (1 + np.exp(np.linspace(_LOG_ODDS, -_LOG_ODDS, _STEPS + 1)))
    values = family_of(distribution).quantile(chances, *distribution.parameters)
    return values, np.diff(values)


def _fits(family: Family, count: int) -> bool:
    return count == len(family.parameters) if family.parameters else count >= 2


def _miswritten(kind: str) -> Refusal:
    family = FAMILIES[kind]
    message = _("{name}(…) takes {wanted}, as plain numbers: {example}.")
    wanted = _("its {parameters}").format(parameters=listed(family.parameters)) if family.parameters else family.needs
    return Refusal(message.format(name=kind, wanted=wanted, example=example_of(kind)))
