"""Times calculations on a million draws, beside the same formulas written out in numpy."""

import numpy as np
from timing import best_times

import workbench as wb

DRAWS = 1_000_000
SHAPES = (
    ("=({x} - b) * c + {x} / 3", lambda x, a, b, c: (x - b) * c + x / 3),
    ("=if({x} > a, {x} * 0.3, b - {x})", lambda x, a, b, c: np.where(x > a, x * 0.3, b - x)),
    ("=min({x}, a) + (b > 1 and c < 1) * c^2", lambda x, a, b, c: np.minimum(x, a) + ((b > 1) & (c < 1)) * c**2),
)


def main():
    draws = dict(zip("abc", np.random.default_rng(0).uniform(0.5, 1.5, (3, DRAWS)), strict=True))
    inputs = [{"name": name, "value": 1} for name in draws]
    chain = [{"name": f"f{at}", "value": SHAPES[at % 3][0].format(x=f"f{at - 1}" if at else "a")} for at in range(30)]
    model = wb.calculation_of(inputs + chain)

    def by_hand():
        x = draws["a"]
        for at in range(30):
            x = SHAPES[at % 3][1](x, **draws)
        return x

    assert np.allclose(model.evaluate(draws, ["f29"])[0], by_hand())
    ours, plain = best_times(lambda: model.evaluate(draws, ["f29"]), by_hand)
    print(f"30 formulas: {ours:.2f} s, against {plain:.2f} s in numpy")
    flows = [
        {"name": "flow", "value": "=a + b * period / 10"},
        {"name": "rate", "value": "=irr(-6 * c, history(flow))"},
    ]
    project = wb.calculation_of(inputs + flows, periods=10)
    print(f"The rate of return of 11 flows: {best_times(lambda: project.evaluate(draws, ['rate']))[0]:.2f} s")


if __name__ == "__main__":
    main()
