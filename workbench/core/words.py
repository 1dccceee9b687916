"""Words meant for users: translation, lists, and looking up a name that they typed."""

import difflib
import gettext
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

from workbench.core.errors import Refusal
from workbench.core.numbers import format_number

_translation = gettext.translation("workbench", Path(__file__).parents[1] / "resources" / "locale", fallback=True)
_ = _translation.gettext
ngettext = _translation.ngettext
# Looking for a near miss among a million row names would take many seconds.
MOST_COMPARED = 5000


def listed(words: Iterable[str], most: int = 12) -> str:
    """'a, b and c'. Past `most` words, the rest are counted."""
    shown = list(words)
    if len(shown) > most:
        shown[most:] = [_("{count} more").format(count=len(shown) - most)]
    if len(shown) < 2:
        return "".join(shown)
    return _("{first} and {last}").format(first=", ".join(shown[:-1]), last=shown[-1])


def find_name(name: str, names: Sequence[str], what: str, setting: str | None = None) -> int:
    """Where `name` stands in `names`. Letter case and outer spaces count only where they tell names apart.

    `what` completes "There is no …", as in "column" or "state of Area".
    """
    if not isinstance(name, str):
        raise Refusal(_("Give the {what} by its name, not as a {type}.").format(what=what, type=type(name).__name__))
    if name in names:
        return names.index(name)
    folded = [known.strip().casefold() for known in names]
    wanted = name.strip().casefold()
    if folded.count(wanted) == 1:
        return folded.index(wanted)
    message = _("There is no {what} called “{name}”.").format(what=what, name=name)
    if close := difflib.get_close_matches(wanted, folded[:MOST_COMPARED], n=1):
        message += " " + _("Did you mean “{name}”?").format(name=names[folded.index(close[0])])
    if names:
        message += " " + _("The choices are {names}.").format(names=listed(names))
    raise Refusal(message, setting=setting)


def unique_names(names: Iterable[str]) -> list[str]:
    """The names in order, with repeats numbered: sales, sales (2)."""
    wanted = list(names)
    reserved = set(wanted)
    repeats: dict[str, int] = {}
    unique = []
    for name in wanted:
        numbered = name
        while name in repeats and numbered in reserved:
            repeats[name] += 1
            numbered = f"{name} ({repeats[name]})"
        repeats.setdefault(name, 1)
        reserved.add(numbered)
        unique.append(numbered)
    return unique


def count_of(thing: Literal["cell", "row", "column", "node", "arrow", "item"], count: int) -> str:
    templates = {
        "cell": ngettext("{count} cell", "{count} cells", count),
        "row": ngettext("{count} row", "{count} rows", count),
        "column": ngettext("{count} column", "{count} columns", count),
        "node": ngettext("{count} node", "{count} nodes", count),
        "arrow": ngettext("{count} arrow", "{count} arrows", count),
        "item": ngettext("{count} item", "{count} items", count),
    }
    return templates[thing].format(count=format_number(count))
