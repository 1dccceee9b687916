"""Forecasts the held-out ends of the real series that statsmodels ships.

python tests/benchmarks/forecasts.py [real | simulated]
"""

import sys
from collections import defaultdict

import numpy as np
from statsmodels import datasets
from statsmodels.datasets import elec_equip

import workbench as wb

ENDS = 3


def months(first, count, step=1):
    return np.datetime64(first, "M") + step * np.arange(count)


def real_series():
    """Each is its data set, its times, its values, the calendar's season and the horizon."""
    co2 = datasets.co2.load_pandas().data["co2"]
    yield "co2", co2.index.to_numpy(), co2.to_numpy(), 52, 26
    sea = datasets.elnino.load_pandas().data.iloc[:, 1:].to_numpy().ravel()
    yield "elnino", months("1950-01", len(sea)), sea, 12, 12
    orders = elec_equip.load().data
    yield "elec_equip", months("1995-01", len(orders)), orders.iloc[:, 0].to_numpy(), 12, 12
    for name, first, skipped in (
        ("macrodata", "1959-01", ["year", "quarter"]),
        ("interest_inflation", "1972-04", ["year", "quarter"]),
        ("danish_data", "1974-01", []),
    ):
        for _column, values in getattr(datasets, name).load_pandas().data.drop(columns=skipped).items():
            yield name, months(first, len(values), 3), values.to_numpy(), 4, 8
    for name, column, horizon in (("nile", "volume", 5), ("sunspots", "SUNACTIVITY", 11)):
        data = getattr(datasets, name).load_pandas().data
        yield name, data.iloc[:, 0].to_numpy(), data[column].to_numpy(), 1, horizon
    copper = datasets.copper.load_pandas().data
    for column in ("WORLDCONSUMPTION", "COPPERPRICE"):
        yield "copper", 1951 + np.arange(len(copper)), copper[column].to_numpy(), 1, 3
    for _firm, rows in datasets.grunfeld.load_pandas().data.groupby("firm"):
        yield "grunfeld", rows["year"].to_numpy(), rows["invest"].to_numpy(), 1, 2


def simulated_series():
    random, time_ = np.random.default_rng(0), np.arange(84)
    wave = np.sin(time_ * np.pi / 6)
    for _round in range(12):
        noise = random.normal(size=(4, len(time_)))
        kinds = {
            "noise": 100 + 5 * noise[0],
            "random walk": 100 + 2 * noise[1].cumsum(),
            "trend and season": 100 + time_ + 15 * wave + 4 * noise[2],
            "growth": 100 * np.exp(0.015 * time_ + 0.2 * wave + 0.02 * noise[3].cumsum() + 0.03 * noise[0]),
        }
        for name, values in kinds.items():
            yield name, months("2015-01", len(values)), values, 12, 12


def score(series, ends):
    found = defaultdict(list)
    for name, times, values, season, horizon in series:
        for end in range(1, ends + 1):
            cut = len(values) - end * horizon
            result = wb.forecast(wb.Table({"time": times[:cut], "y": values[:cut]}), target="y", horizon=horizon)
            ahead, actual = result.tables["forecast"], values[cut : cut + horizon]
            guesses = ahead["value"].values, np.resize(values[cut - season : cut], horizon), values[cut - 1]
            error, seasonal, last = (np.nanmean(np.abs(actual - guess)) for guess in guesses)
            inside = np.mean((ahead["low"].values <= actual) & (actual <= ahead["high"].values))
            low, high = (result.tables["scenarios"][edge].values[0] for edge in ("low", "high"))
            found[name].append((error / seasonal, error / last, inside, low <= actual.sum() <= high))
    print(f"{'':20} ends  error ÷ seasonal naive  ÷ last value  wins  in 80% range  total in range")
    for name, scores in (*found.items(), ("all", [row for own in found.values() for row in own])):
        rows = np.array(scores)
        (seasonal, last), (inside, total) = np.exp(np.log(rows[:, :2]).mean(axis=0)), rows[:, 2:].mean(axis=0)
        wins = np.mean(rows[:, 0] < 1)
        print(f"{name:20} {len(rows):4} {seasonal:23.2f} {last:13.2f} {wins:5.0%} {inside:13.0%} {total:15.0%}")


if __name__ == "__main__":
    parts = {
        "real": lambda: score(real_series(), ENDS),
        "simulated": lambda: score(simulated_series(), 1),
    }
    for part in sys.argv[1:] or parts:
        parts[part]()
