"""Seeded tables of collected data. Each takes a scale, which is 1 for a usual size."""

import numpy as np
import pandas as pd

ROWS = 10_000
NUMBERS = ["age", "income", "visits", "basket", "tenure", "distance", "discount", "rating"]
SHOPS = [f"Shop {at}" for at in range(40)]


def customers(scale, rows=ROWS):
    """Four segments, an amount and a class that depend on the rest, and gaps in 1% of two columns."""
    random, rows = np.random.default_rng(0), int(rows * scale)
    centres = random.normal(0, 1.5, (4, len(NUMBERS)))
    segment = random.choice(4, rows, p=[0.4, 0.3, 0.2, 0.1])
    points = centres[segment] + random.normal(size=(rows, len(NUMBERS))) + random.normal(0, 0.5, (rows, 1))
    frame = pd.DataFrame((50 + 8 * points).round(2), columns=NUMBERS)
    frame["income"], frame["visits"] = (30_000 * np.exp(points[:, 1] / 4)).round(), frame["visits"].round()
    frame["region"] = np.array(["north", "south", "east", "west", "Zürich"])[segment + random.integers(2, size=rows)]
    frame["shop"] = random.choice(SHOPS, rows)
    frame["joined"] = np.datetime64("2020-01-01") + random.integers(2000, size=rows)
    frame["customer"] = [f"K{at:07}" for at in random.permutation(rows)]
    a, b, c, d = (points - points.mean(axis=0)).T[:4]
    frame["spend"] = (500 + 40 * a + 25 * b + 10 * c * d + random.normal(0, 20, rows)).round(2)
    frame["churn"] = np.where(a - c + b * d / 2 + random.logistic(size=rows) > 1, "yes", "no")
    return frame.assign(**{name: frame[name].mask(random.random(rows) < 0.01) for name in ("rating", "region")})


def sheet(scale):
    """People keep fewer rows in a workbook, and the oldest kind holds only 65,536."""
    return customers(scale, 2000)


def accounts(scale):
    """More about nine in ten of the customers, in another order."""
    known = customers(scale).sample(frac=0.9, random_state=0)
    return pd.DataFrame({"customer": known["customer"], "balance": known["spend"] * 3})


def baskets(scale):
    """A line for each product bought. An order has most of one or two bundles, and customers come back."""
    random, count = np.random.default_rng(0), ROWS * scale // 4
    bundles, appeal = random.integers(300, size=(200, 4)), random.exponential(size=200) ** 2
    orders = np.repeat(np.arange(count), 1 + (random.random(count) < 0.4))
    products = bundles[random.choice(200, len(orders), p=appeal / appeal.sum())]
    is_bought = random.random(products.shape) < 0.72
    orders = np.repeat(orders, is_bought.sum(axis=1))
    return pd.DataFrame(
        {
            "order": np.char.add("A", orders.astype(str)),
            "customer": np.char.add("K", random.integers(count // 5, size=count)[orders].astype(str)),
            "date": np.datetime64("2025-01-01") + orders * 365 // count,
            "product": np.char.add("Product ", products[is_bought].astype(str)),
        }
    )


def links(scale):
    """Five links from a page on average, with most going to a few."""
    random, count = np.random.default_rng(0), ROWS * scale
    ends = (random.random((2, count)) ** [[1], [3]] * count / 5).astype(int).astype(str)
    origin, destination = np.char.add("page ", ends)
    return pd.DataFrame({"from": origin, "to": destination, "weight": random.integers(1, 9, count)})


def series(scale, shops=1):
    """Monthly sales with a trend, a season and a drift."""
    random, time = np.random.default_rng(0), np.arange(60 * scale)
    drift, noise = random.normal(size=(2, shops, len(time)))
    sales = 200 + time / 2 + 20 * np.sin(time * np.pi / 6) + drift.cumsum(axis=1) + 4 * noise
    months = (np.datetime64("2026-01") - len(time) + time).astype("datetime64[D]")
    names = np.repeat([f"Shop {at}" for at in range(shops)], len(time))
    return pd.DataFrame({"month": np.tile(months, shops), "shop": names, "sales": sales.ravel().round(1)})


def shop_series(scale):
    return series(1, 5 * scale)


def patterns(scale):
    """Noisy copies of eight pictures of 8 × 8 cells."""
    random, rows = np.random.default_rng(0), 100 * scale
    pictures = random.random((8, 64)) < 0.4
    return pd.DataFrame(pictures[np.arange(rows) % 8] ^ (random.random((rows, 64)) < 0.03), dtype=int).add_prefix("c")


def prices(scale):
    """Rows to put through the calculation `business`."""
    random = np.random.default_rng(0)
    ranges = {"Price": (20, 30), "Demand": (4000, 9000), "Cost": (13, 18)}
    columns = {f"{name}{at}": random.uniform(*ends, ROWS * scale) for name, ends in ranges.items() for at in range(5)}
    return pd.DataFrame(columns).round(2).assign(Overheads=250_000)
