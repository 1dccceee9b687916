import numpy as np
import pytest
from scipy import stats

import workbench as wb
from workbench.core.model import Distribution
from workbench.core.numbers import Marks, marks, use_marks
from workbench.models.risk.distributions import (
    NAMES,
    example_of,
    quantiles,
    read_distribution,
    usual_range,
    write_distribution,
)

PEERS = {
    "normal(100; 15)": stats.norm(100, 15),
    "lognormal(100; 30)": stats.lognorm(np.log(1.09) ** 0.5, scale=100 / 1.09**0.5),
    "uniform(-2; 6)": stats.uniform(-2, 8),
    "triangular(80; 100; 160)": stats.triang(0.25, 80, 80),
    "triangular(0; 0; 5)": stats.triang(0, 0, 5),
    "triangular(0; 5; 5)": stats.triang(1, 0, 5),
    "pert(80; 100; 160)": stats.beta(2, 4, 80, 80),
    "beta(0.5; 0.4)": stats.beta(0.5, 0.4),
    "gamma(0.7; 50)": stats.gamma(0.7, scale=50),
    "exponential(10)": stats.expon(scale=10),
    "weibull(1.5; 100)": stats.weibull_min(1.5, scale=100),
    "poisson(0.02)": stats.poisson(0.02),
    "poisson(25000)": stats.poisson(25000),
    "binomial(10; 0.3)": stats.binom(10, 0.3),
    "binomial(4; 1)": stats.binom(4, 1),
    "yesno(0.05)": stats.bernoulli(0.05),
    "discrete(300; 0.1; 100; 0.6; 150; 0.3)": stats.rv_discrete(values=([100, 150, 300], [0.6, 0.3, 0.1])),
    "percentiles(0; 1; 5)": stats.rv_histogram(([1, 1], [0, 1, 5]), density=False),
}


@pytest.mark.parametrize("text", PEERS)
def test_quantiles_and_means_agree_with_scipy(text):
    chances, distribution = np.r_[1e-7, np.random.default_rng(0).random(200), 1 - 1e-7], read_distribution(text)
    assert quantiles(distribution, chances) == pytest.approx(PEERS[text].ppf(chances), rel=1e-4)
    low, mean, high = usual_range(distribution)
    assert mean == pytest.approx(PEERS[text].mean()) and low <= mean <= high


@pytest.mark.parametrize("chosen", [Marks(), Marks(",", ".")])
@pytest.mark.parametrize("kind", NAMES)
def test_each_is_read_back_as_written_in_any_locale(kind, chosen):
    distribution, before = read_distribution(example_of(kind)), marks()
    use_marks(chosen)
    try:
        assert read_distribution(write_distribution(distribution)) == distribution
    finally:
        use_marks(before)


@pytest.mark.parametrize(
    "text", ["=Normal(6000,500)", " normal ( 6,000, 500 ) ", "RiskNormal($6,000; $500)", "gaussian(6e3;500,0)"]
)
def test_it_is_read_as_people_type_it(text):
    assert read_distribution(text) == Distribution("normal", (6000, 500))


@pytest.mark.parametrize("text", ["12", "=max(1, 2)", "=normal(0, 1) * 2", "=risk - exp(2)", "=previous(beta)"])
def test_other_text_is_no_distribution(text):
    assert read_distribution(text) is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("normal(6,000)", "mean and standard deviation"),
        ("normal(price, 5)", "plain numbers"),
        ("normal(5, -1)", "above 0"),
        ("pert(3, 1, 2)", "in order"),
        ("yes/no(20)", "20%"),
        ("discrete(1, 0.5, 2, 0.4)", "add up to 1"),
        ("lognormal(1e-200, 1e200)", "too large"),
    ],
)
def test_a_faulty_one_is_refused_with_its_cause(text, cause):
    with pytest.raises(wb.Refusal, match=cause):
        read_distribution(text)


def test_a_rare_event_still_has_a_range():
    assert usual_range(read_distribution("yesno(2%)")) == (0, 0.02, 1)
