"""PageRank: which nodes matter most, by who links to them."""

from typing import Annotated, Literal

import numpy as np

from workbench.core.blocks import PERCENT, Listing, RowSets, Value
from workbench.core.method import method
from workbench.core.numbers import format_number, format_percent
from workbench.core.result import Result
from workbench.core.settings import Setting
from workbench.core.stepping import Timeline
from workbench.core.table import Column, Kind, Table
from workbench.core.words import _
from workbench.models.columns import lineage_of, quoted, require_rows
from workbench.models.discovery.links.surfing import SETTLED, Surfing
from workbench.models.discovery.links.web import Web, read_web
from workbench.models.looks.axes import AUTOMATIC

_NAMING: tuple[Kind, ...] = ("category", "text", "number")
_DEAD_ENDS = {"spread": _("Jump to any node"), "stay": _("Stay there")}
MOST_OPENED = 1000


@method("pagerank", _("PageRank"), _("Which pages or people matter most?"), purpose="analysis")
def pagerank(
    table: Annotated[Table, Setting(_("Links"), _("A row for each link."))],
    *,
    origin: Annotated[
        str | None, Setting(_("From"), _("Where each link starts."), unset=AUTOMATIC, columns=_NAMING)
    ] = None,
    destination: Annotated[
        str | None, Setting(_("To"), _("What it points at."), unset=AUTOMATIC, columns=_NAMING)
    ] = None,
    weighted: Annotated[
        bool, Setting(_("Count weights and repeats"), _("Without this, every link counts once and the same."))
    ] = True,
    weight: Annotated[
        str | None,
        Setting(
            _("Weight"), _("Each link's strength."), unset=AUTOMATIC, columns=("number",), when=("weighted", (True,))
        ),
    ] = None,
    damping: Annotated[
        float, Setting(_("Damping"), _("The chance of following a link, and not jumping anywhere."), low=0, high=1)
    ] = 0.85,
    dangling: Annotated[
        Literal["spread", "stay"],
        Setting(_("At a dead end"), _("What a visitor does where no link leads on."), titles=_DEAD_ENDS, advanced=True),
    ] = "spread",
    self_links: Annotated[
        bool, Setting(_("Count links to self"), _("Whether a node may pass rank to itself."), advanced=True)
    ] = True,
) -> Result:
    """Ranks pages, people or firms by the links between them: a link counts for more if it comes from a node that is
    itself highly ranked, and that links to few others.

    When: you have a list of who links to, cites, pays or refers whom, and a plain count of links would mislead.

    Reading: a rank is the share of time spent at that node by a visitor who follows links at random, and now and then
    jumps anywhere. The ranks add up to 100%. Play the steps to watch them settle.

    Source: Page, Brin, Motwani and Winograd, “The PageRank Citation Ranking: Bringing Order to the Web”, 1999.
    """
    require_rows(len(table), 1)
    web = read_web(table, origin, destination, weight, weighted, self_links)
    surfing = Surfing(web, damping, dangling == "stay")
    timeline = Timeline(surfing)
    end, warnings = timeline.end, list(web.warnings)
    order = np.argsort(-end.shares.round(12), kind="stable")
    surfing.draw(order)
    if end.moved >= SETTLED:
        message = _("The ranks were still changing after {steps} steps, so they are not final. Lower the damping.")
        warnings.append(message.format(steps=format_number(end.step)))
    blocks = (
        surfing.chart(end),
        Value("nodes", _("Nodes"), len(web.names)),
        Value("links", _("Links"), len(web.weights)),
        Value("dead_ends", _("Dead ends"), len(surfing.dead_ends)),
        Value("iterations", _("Steps"), end.step),
        _ranking(surfing, end.shares, order),
        _columns(web, end.shares),
    )
    return Result(_verdict(web, end.shares, order), blocks, tuple(warnings), len(table), timeline=timeline)


def _verdict(web: Web, shares: np.ndarray, order: np.ndarray) -> str:
    leaders = order[shares[order] > shares[order[0]] * (1 - 1e-8)]
    if len(leaders) == len(order):
        message = _("No node stands out: each has {share} of the rank.")
    elif len(leaders) > 1:
        message = _("{names} matter most, each with {share} of the rank, {times} times an even share.")
    else:
        message = _("{names} matters most, with {share} of the rank, {times} times an even share.")
    names, top = quoted([web.names[node] for node in leaders], 3), float(shares[order[0]])
    verdict = message.format(names=names, share=format_percent(top), times=format_number(top * len(order), digits=2))
    incoming = np.bincount(web.links[1], minlength=len(order))
    if incoming.max() > incoming[leaders].max():
        verdict += " " + _("Yet “{name}” has more links to it.").format(name=web.names[incoming.argmax()])
    return verdict


def _ranking(surfing: Surfing, shares: np.ndarray, order: np.ndarray) -> Listing:
    web, count = surfing.web, len(order)
    origins, destinations = web.links
    flows, largest, donors = shares[origins] * surfing.chances, np.zeros(count), np.full(count, -1, np.int32)
    np.maximum.at(largest, destinations, flows)
    is_largest = flows == largest[destinations]
    donors[destinations[is_largest]] = origins[is_largest]
    nodes = [
        Column("node", "text", np.arange(count, dtype=np.int32), web.names),
        Column.of("rank", shares),
        Column.of("links_in", np.bincount(destinations, minlength=count)),
        Column.of("links_out", np.bincount(origins, minlength=count)),
        Column("most_from", "text", donors, web.names).pruned(),
    ]
    headings = {"node": _("Node"), "rank": _("Rank"), "links_in": _("Links in"), "links_out": _("Links out")}
    headings["most_from"] = _("Gets most from")
    ranks, members = Table(nodes).take(order), _rows_of(web, order[:MOST_OPENED])
    return Listing(
        "ranks", _("Ranks"), ranks, headings, {"rank": PERCENT}, note=web.reading(), members=members, offer="table"
    )


def _rows_of(web: Web, nodes: np.ndarray) -> RowSets:
    """The rows that name each of the nodes, at either end."""
    rows, places = web.ends.shape[1], np.full(len(web.names) + 1, -1)
    places[nodes] = np.arange(len(nodes))
    keys = places[web.ends] * rows + np.arange(rows)
    keys[1, keys[0] == keys[1]] = -1
    keys = np.sort(keys[keys >= 0])
    return RowSets(np.searchsorted(keys, np.arange(len(nodes) + 1) * rows), (keys % rows).astype(np.int32))


def _columns(web: Web, shares: np.ndarray) -> Listing:
    ranks, lineage = np.append(shares, np.nan)[web.ends], lineage_of(web.columns)
    names = (_("Rank of {name}").format(name=end.name) for end in web.columns[:2])
    columns = (Column(name, "number", own, made_from=lineage) for name, own in zip(names, ranks, strict=True))
    return Listing("link_ranks", _("The rank of each link's ends"), Table(columns), prominence="data", offer="columns")
