import datetime

import numpy as np
import pytest
from statsmodels.tsa.forecasting.theta import ThetaModel
from statsmodels.tsa.holtwinters import ExponentialSmoothing

import workbench as wb
from workbench.models.forecasting import smoothing
from workbench.models.forecasting.backtests import WAYS, outlook_of
from workbench.models.forecasting.calendars import Calendar
from workbench.models.forecasting.history import history_of
from workbench.models.forecasting.seasons import find_season
from workbench.models.forecasting.series import Series
from workbench.models.risk.distributions import read_distribution

MONTHS = np.datetime64("2020-01") + np.arange(60)
DAYS = np.datetime64("2024-01-01") + np.arange(140)
QUICK = ["naive", "smoothing", "theta"]


def noise(count, seed=0):
    return np.random.default_rng(seed).normal(size=count)


def sales(count, period=12, seed=0):
    time = np.arange(count)
    return 100 + time + 20 * np.sin(2 * np.pi * time / period + 1) + noise(count, seed)


def forecast(columns, **settings):
    return wb.forecast(wb.Table(columns), **{"target": "y", "methods": QUICK} | settings)


def ahead(result, column="value"):
    return result.tables["forecast"][column].values


def warns(result, words):
    return any(words in warning for warning in result.warnings)


def test_every_method_carries_on_a_trend_and_a_season():
    values = sales(72)
    result = forecast({"month": MONTHS, "y": values[:60]}, methods=None)
    assert result.values["period"] == 12 and result.values["gain"] > 0.7
    assert ahead(result) == pytest.approx(values[60:], abs=4)
    errors = {row["method"]: row["error"] for row in result.tables["methods"].records()}
    assert errors.keys() == {*WAYS, "blend"} and max(errors, key=errors.get) == "naive"
    assert result.tables["oscillations"].records()[0] == pytest.approx({"length": 12, "amplitude": 20}, rel=0.03)
    assert sum(result.tables["parts"][part].values for part in ("trend", "season", "remainder")) == pytest.approx(
        values[:60]
    )


WORKING_HOURS = (DAYS[np.is_busday(DAYS)][:15, None] + np.arange(9, 17).astype("m8[h]")).ravel()
CALENDARS = {
    "month ends": ((MONTHS + 1).astype("M8[D]") - 1, 12, "2025-02-28"),
    "months as text": ([str(month) for month in MONTHS], 12, "2025-02-01"),
    "months as numbers": ([int(str(month).replace("-", "")) for month in MONTHS], 12, "2025-02-01"),
    "quarters": ([f"{2015 + at // 4} Q{at % 4 + 1}" for at in range(24)], 4, "2021-04-01"),
    "quarters first": ([f"q{at % 4 + 1}/{15 + at // 4}" for at in range(24)], 4, "2021-04-01"),
    "weeks": ([f"{2021 + at // 52}-W{at % 52 + 1:02}" for at in range(156)], 52, "2024-01-08"),
    "days": (DAYS, 7, "2024-05-21"),
    "working days": (DAYS[np.is_busday(DAYS)], 5, "2024-05-21"),
    "hours": (np.datetime64("2024-01-01T00") + np.arange(240), 24, "2024-01-11 01:00:00"),
    "working hours": (WORKING_HOURS, 8, "2024-01-22 10:00:00"),
    "years": (1960 + np.arange(60), 9, "2021.0"),
    "numbers backwards": (60 - np.arange(60), 5, "62.0"),
    "financial years": ([f"{1960 + at}/{61 + at}" for at in range(38)], 4, "1999-01-01"),
    "numbers": (1 + np.arange(60), 7, "62.0"),
}


@pytest.mark.parametrize("case", CALENDARS)
def test_it_finds_the_calendar_and_the_season(case):
    times, period, second = CALENDARS[case]
    result = forecast({"time": times, "y": sales(len(times), period)})
    assert result.values["period"] == period and str(result.tables["forecast"]["time"].cell(1)) == second
    assert not warns(result, "Gaps")


def test_the_order_of_rows_and_the_spelling_of_dates_change_nothing():
    values, order = sales(60), np.random.default_rng(0).permutation(60)
    names = [f"{month.item():%B}" for month in MONTHS]
    plain = forecast({"month": MONTHS, "y": values})
    for other in (
        {"month": MONTHS[order], "y": values[order]},
        {"Year": 2020 + np.arange(60) // 12, "Month": names, "y": values},
    ):
        assert forecast(other).tables["forecast"].records() == plain.tables["forecast"].records()
    undated = forecast({"y": values})
    assert undated.values["period"] == 12 and warns(undated, "No dates")


def test_repeated_dates_are_totalled_and_gaps_reported():
    values, kept = sales(60), np.delete(np.arange(60), [30, 31])
    result = forecast({"month": np.tile(MONTHS[kept], 2), "y": np.tile(values[kept] / 2, 2)})
    assert warns(result, "totalled") and warns(result, "2022-07 and 2022-08")
    assert ahead(result) == pytest.approx(ahead(forecast({"month": MONTHS, "y": values})), rel=0.01)


def test_an_unfinished_last_period_is_no_drop():
    days = np.arange("2023-01-01", "2024-07-11", dtype="M8[D]")
    monthly = forecast({"day": days, "y": 10 + noise(len(days))}, by="month")
    assert warns(monthly, "drop: 2024-07") and ahead(monthly) == pytest.approx(305, rel=0.06)
    assert monthly.tables["forecast"]["time"].cell(0) == datetime.date(2024, 7, 1)
    assert not warns(forecast({"day": days[:-10], "y": 10 + noise(len(days) - 10)}, by="month"), "unfinished")
    shops = forecast({"month": MONTHS.repeat(3)[:-1], "y": 10 + noise(179)})
    assert warns(shops, "drop: 2024-12") and ahead(shops) == pytest.approx(30, abs=1.5)
    assert warns(forecast({"month": MONTHS, "y": np.r_[sales(59), 60]}), "far from")


def test_orders_at_uneven_times_become_days_and_empty_days_count_as_zero():
    moments = np.datetime64("2024-01-01T00:00:00") + np.random.default_rng(0).integers(200 * 86_400, size=600)
    result = forecast({"at": moments, "y": 10 + noise(600)})
    assert result.values["frequency"] == "day" and warns(result, "counted as zero")
    assert ahead(result).mean() == pytest.approx(30, rel=0.2)


def test_a_whole_february_is_finished_and_missing_days_are_reported():
    days = np.delete(np.arange("2023-06-01", "2025-03-01", dtype="M8[D]"), 100)
    result = forecast({"day": days, "y": 10 + noise(len(days))}, by="month")
    assert not warns(result, "unfinished") and warns(result, "may be low: 2023-09")


def test_a_lone_spike_is_set_aside_and_a_yearly_one_is_kept():
    result = forecast({"month": MONTHS, "y": sales(60) + 300 * (np.arange(60) == 50)})
    assert warns(result, "again: 2024-03") and ahead(result) == pytest.approx(sales(72)[60:], abs=5)
    for count in (24, 60):
        result = forecast({"month": MONTHS[:count], "y": 100 + noise(count) + 300 * (np.arange(count) % 12 == 10)})
        assert ahead(result)[10] == pytest.approx(400, rel=0.05)


def test_orders_that_stop_each_evening_finish_their_month_unless_they_stop_early():
    days = np.arange("2024-01-01", "2024-11-01", dtype="M8[D]").repeat(20)
    moments = days + np.random.default_rng(0).integers(9 * 3600, 17 * 3600, len(days)).astype("m8[s]")
    for count, is_cut in ((len(days), False), (len(days) - 60, True)):
        result = forecast({"at": moments[:count], "y": 5 + noise(count)}, by="month")
        assert warns(result, "drop") == is_cut and ahead(result) == pytest.approx(3050, rel=0.03)


def test_a_mistyped_year_is_left_out():
    result = forecast({"month": np.r_[np.datetime64("1920-01"), MONTHS[1:]], "y": sales(60)})
    assert warns(result, "1920-01") and result.rows_used == 59


def test_backtests_never_see_the_future():
    """The later part gains a season and a jump, and the forecasts made before it stay as they were."""
    values, drivers, cut = 50 + noise(64).cumsum(), noise(70, 1)[:, None], 44
    values[cut - 3] = np.nan
    changed = np.r_[values[:cut], values[cut:] + 80 + 60 * (np.arange(64 - cut) % 4)]
    one, other = (
        outlook_of(Series("", 0, each, drivers, np.arange(64)), Calendar(seasons=(4,)), 6, tuple(WAYS), None, 0)
        for each in (values, changed)
    )
    before = one.origins <= cut
    assert before.sum() > 5 and np.array_equal(one.tested[before], other.tested[before])
    assert one.history.period != other.history.period


def test_on_random_walks_the_gain_is_not_flattered_and_the_bands_hold():
    walks = noise((60, 46)).cumsum(axis=1)
    result = forecast({"shop": np.arange(60).repeat(40), "y": walks[:, :40].ravel()}, group="shop", horizon=6)
    actual = walks[:, 40:].ravel()
    assert result.values["gain"] < 0.02 and "no better" in result.verdict
    assert 0.72 < np.mean((ahead(result, "low") < actual) & (actual < ahead(result, "high"))) < 0.88


def test_noise_seldom_has_a_season():
    series = [*noise((100, 60)), *noise((100, 60), 1).cumsum(axis=1)]
    assert np.mean([find_season(values / values.std(), (12,)) > 1 for values in series]) < 0.05


@pytest.mark.parametrize("damping", [smoothing.NO_TREND, smoothing.STRAIGHT])
def test_smoothing_agrees_with_statsmodels(damping):
    values = (0.3 + noise(120)).cumsum() + noise(120, 1)
    theirs = ExponentialSmoothing(values, trend="add" if damping[0] else None).fit()
    ours = smoothing.fit_smoothing(values, 1, damping)
    assert ours.squares == pytest.approx(theirs.sse, rel=0.002)
    assert ours.ahead(6) == pytest.approx(theirs.forecast(6), abs=0.05)


def test_theta_agrees_with_statsmodels():
    values = 50 + (0.3 + noise(120)).cumsum() + noise(120, 1)
    ours = smoothing.theta(history_of(values, np.empty((0, 0)), 8, Calendar(), 1))
    assert ours == pytest.approx(ThetaModel(values, deseasonalize=False).fit().forecast(8).to_numpy(), abs=0.05)


def test_drivers_come_from_the_rows_ahead():
    price, offer = 10 + noise(140, 1), np.where(noise(140, 2) > 0.7, "yes", "no")
    values = sales(140, 7) - 8 * price + 30 * (offer == "yes") + 80
    columns = {"day": DAYS, "y": np.r_[values[:130], [np.nan] * 10], "price": price, "offer": offer.tolist()}
    result = forecast(columns)
    assert ahead(result) == pytest.approx(values[130:], abs=4)
    assert result.tables["effects"]["effect"].values == pytest.approx([-8, 30], rel=0.05)
    assert warns(forecast(columns, horizon=12), "no row with")
    with pytest.raises(wb.Refusal, match="2024-05-20"):
        forecast(columns, horizon=12, drivers=["price"])
    with pytest.raises(wb.Refusal, match="every period ahead"):
        forecast(columns | {"y": values}, drivers=["price"])


def test_each_group_is_forecast_as_if_alone():
    shops = ["north"] * 60 + ["flat"] * 60 + ["new"] * 3
    columns = {"month": np.r_[MONTHS, MONTHS, MONTHS[-3:]], "shop": shops, "y": np.r_[sales(60), [5] * 63]}
    result = forecast(columns, group="shop")
    assert ahead(result) == pytest.approx([*[5] * 12, *ahead(forecast({"month": MONTHS, "y": sales(60)}))])
    assert warns(result, "“new”") and forecast(columns, group="shop", show="Flat").values["period"] == 1


def test_low_likely_and_high_become_scenarios_or_an_input():
    project = wb.Document()
    data = project.add("Sales", wb.Table({"month": MONTHS, "y": sales(60)})).id
    analysis = project.analyse("forecast", data, target="y", methods=QUICK).id
    totals = project.run(analysis).tables["scenarios"].records()[0]
    assert totals["value"] == pytest.approx(ahead(project.run(analysis)).sum(), rel=1e-5)
    written = project.run(project.take_offer(analysis, "input").id).tables["calculation"]["value"].cell(0)
    mean, deviation = read_distribution(written).parameters
    assert mean + 1.2816 * deviation == pytest.approx(totals["high"], rel=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_a_new_level_is_carried_on(seed):
    values = 100 + 3 * noise(48, seed) + 50 * (np.arange(48) > 43)
    assert ahead(forecast({"month": MONTHS[:48], "y": values}, methods=None)) == pytest.approx(152, abs=9)


def test_a_falling_profit_becomes_a_loss_and_falling_sales_stop_at_zero():
    values = 190 - 3.0 * np.arange(60) + noise(60)
    profit, sold = (forecast({"month": MONTHS, name: values}, target=name) for name in ("Net profit (€)", "Sales"))
    assert ahead(profit)[-1] == pytest.approx(-23, abs=3) and not warns(profit, "stops at zero")
    assert ahead(sold)[-1] == 0 and warns(sold, "stops at zero")


def test_a_drift_is_seldom_taken_for_a_year():
    def has_year(values):
        return history_of(500 + values, np.empty((0, 0)), 14, Calendar(seasons=(7,), year=365.25), 7).has_year

    assert sum(has_year(noise(560, seed).cumsum()) for seed in range(50)) <= 1
    assert has_year(noise(560) + 2 * np.sin(np.arange(560) * 2 * np.pi / 365.25))
