"""A column keeps the sign that its numbers were written with."""

import zipfile

import pytest
import xlsxwriter

import workbench as wb
from workbench.core.cells import cell_text, usual_decimals
from workbench.formats.calculations import calculation_from_table
from workbench.models.calculation.typing import calculation_of

TEXT = 'Shop,Margin,Sales,Weight\nA,12.5%,"$1,200",3 kg\nB,7%,$80.50,4 kg\nA,0,($15),5 kg\n'


def units(table):
    return [column.unit for column in table.columns]


@pytest.fixture
def project(tmp_path):
    (tmp_path / "T.csv").write_text(TEXT)
    project = wb.Document()
    project.import_table(tmp_path / "T.csv", "T")
    return project


@pytest.mark.parametrize(
    ("cells", "unit"),
    [("5%|6%|", "%"), ("5%|6%|7", ""), ("$5|$6|7", "$"), ("$5|6|7", ""), ("$5|6%|$7", ""), ("5 €|6 €|7 €", "€")],
)
def test_a_column_has_the_unit_that_its_cells_agree_on(tmp_path, cells, unit):
    (tmp_path / "t.csv").write_text("Name,Figure\n" + "".join(f"x,{cell}\n" for cell in cells.split("|")))
    assert wb.read_table(tmp_path / "t.csv")["Figure"].unit == unit


def test_units_outlive_saving(project, tmp_path):
    project.save(tmp_path / "p.dwb")
    table = wb.open_project(tmp_path / "p.dwb")["T"].content
    assert units(table) == ["", "%", "$", "kg"]
    assert table["Margin"].cells() == [0.125, 0.07, 0]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_units_outlive_an_export(project, tmp_path, suffix):
    wb.write_table(project["T"].content, tmp_path / f"out.{suffix}")
    assert units(wb.read_table(tmp_path / f"out.{suffix}")) == ["", "%", "$", "kg"]


def test_a_workbook_gets_number_formats(project, tmp_path):
    wb.write_table(project["T"].content, tmp_path / "out.xlsx")
    styles = zipfile.ZipFile(tmp_path / "out.xlsx").read("xl/styles.xml").decode().replace("&quot;", "'")
    assert all(f'formatCode="{code}"' in styles for code in ("0.0%", "'$'#,##0.00", "#,##0 'kg'"))


def test_typing_a_share_back_changes_nothing(project):
    project.set_cells("T", {(0, "Margin"): 1 / 3})
    before = project["T"].content["Margin"]
    assert cell_text(before, 1) == "7%"
    project.set_cells("T", {(row, "Margin"): cell_text(before, row) for row in range(3)})
    assert project["T"].content["Margin"].fingerprint == before.fingerprint


@pytest.mark.parametrize(
    "edit",
    [
        lambda project: project.paste("T", 0, "Margin", "0.2\n15"),
        lambda project: project.fill("T", range(3), "Margin", "15"),
        lambda project: project.replace("T", "7%", "15"),
    ],
)
def test_a_bare_number_does_not_become_a_hundred_times_the_percentage(project, edit):
    with pytest.raises(wb.Refusal, match=r"a bare 15 would be 1500%\. Write 15%"):
        edit(project)
    project.paste("T", 0, "Margin", "0.2\n150%")
    project.paste("T", 2, "Margin", "2")
    assert project["T"].content["Margin"].cells() == [0.2, 1.5, 2]


def test_typed_cells_give_an_empty_column_its_unit(project):
    project.paste("T", 0, project.insert_column("T"), [["€5", "2 km"], ["€6", "3 km"]])
    project.set_cells("T", {(2, "Column 5"): "7", (2, "Column 6"): "9 km"})
    assert units(project["T"].content)[4:] == ["€", "km"]
    project.fill("T", range(3), "Column 5", "5%")
    assert project["T"].content["Column 5"].unit == "%"


def test_another_currency_is_refused_and_a_share_takes_the_unit_away(project):
    with pytest.raises(wb.Refusal, match="cannot take an amount in €"):
        project.set_cells("T", {(0, "Sales"): "€5"})
    project.set_cells("T", {(0, "Sales"): "5%"})
    assert project["T"].content["Sales"].unit == ""


def test_a_chosen_unit_outlives_a_recalculation_and_a_reload(project):
    project.set_unit("T", project.insert_column("T", "Profit", formula="Sales * Margin"), "$")
    project.reload("T")
    assert project["T"].content["Profit"].unit == "$"
    with pytest.raises(wb.Refusal, match="one short word"):
        project.set_unit("T", "Profit", "12 monkeys")


@pytest.mark.parametrize(("old", "new", "column", "unit"), [("%", "", "Margin", ""), ("$", "€", "Sales", "€")])
def test_a_reload_asks_before_a_unit_changes(project, tmp_path, old, new, column, unit):
    (tmp_path / "T.csv").write_text(TEXT.replace(old, new))
    with pytest.raises(wb.Refusal, match=f"of “{column}”, which"):
        project.reload("T")
    project.reload("T", force=True)
    assert project["T"].content[column].unit == unit and column in project["T"].content.notes[-1]


def test_bare_numbers_are_not_taken_for_percentages_in_silence(project):
    table = project["T"].content
    appended = wb.append(table, other=wb.Table({"Margin": [15]}))
    assert appended.table["Margin"].unit == "" and "unit of “Margin”" in " ".join(appended.warnings)
    assert wb.append(table, other=wb.Table({"Margin": [0.15]})).table["Margin"].unit == "%"


@pytest.mark.parametrize(
    "text", ["Margin > 10", "10<=Margin", "Shop = A and Margin > 10", 'if(Margin >= 10 or Sales > 5, "a", "b")']
)
def test_a_formula_does_not_compare_percentages_with_a_bare_number(project, text):
    with pytest.raises(wb.Refusal, match="Write 10%"):
        wb.select_rows(project["T"].content, where=text)
    with pytest.raises(wb.Refusal, match="Write 10%"):
        project.insert_column("T", formula=text)


@pytest.mark.parametrize(
    "where", ["Margin > 0.1", "Margin > 10 %", "Margin > 10 / 100", "Sales * Margin > 10 and Shop = A"]
)
def test_sound_comparisons_of_percentages_are_taken(project, where):
    assert wb.select_rows(project["T"].content, where=where).table["Margin"].cells() == [0.125]


def test_gaps_among_percentages_are_not_filled_with_a_bare_number(project):
    project.set_cells("T", {(1, "Margin"): ""})
    with pytest.raises(wb.Refusal, match="Write 15%"):
        wb.fill_missing(project["T"].content, using="value", value="15")
    assert wb.fill_missing(project["T"].content, using="value", value="15%").table["Margin"].cell(1) == 0.15


def test_another_formula_does_not_inherit_the_unit(project):
    project.set_unit("T", project.insert_column("T", "F", formula="Margin / 2"), "%")
    project.rename_column("T", "Margin", "Share")
    project.set_formula("T", "F", "=Share / 2")
    assert cell_text(project["T"].content["F"], 0) == "6.25%"
    project.set_formula("T", "F", "Sales / 2")
    assert cell_text(project["T"].content["F"], 0) == "600"


@pytest.mark.parametrize(("unit", "of_losses", "shown"), [("€", "€", "€"), ("kg", "", "kg"), ("%", "", "%")])
def test_a_forecast_hands_its_unit_on(unit, of_losses, shown):
    project = wb.Document()
    project.add("T", wb.Table({"Year": range(2000, 2020), "Y": [0.5 + at * 7 % 11 / 100 for at in range(20)]}))
    project.set_unit("T", "Y", unit)
    forecast = project.analyse("forecast", "T", target="Y", methods=["naive"], horizon=1).id
    assert project.take_offer(forecast, "plans").settings["unit"] == of_losses
    result = project.run(project.take_offer(forecast, "input").id)
    assert shown in result.blocks[0].text(0, 1 if unit == "%" else 2)
    assert result.tables["figures"]["value"].cell(0) == pytest.approx(0.51, abs=0.02)


def test_ranges_of_percentages_are_named_in_percent(project):
    ranges = wb.discretize(project["T"].content, columns="Margin", how="by-hand", cuts=[0.07, 0.125]).table
    assert ranges["Margin (range)"].cells() == ["≥ 12.5%", "7% – 12.5%", "< 7%"]


def test_a_calculation_shows_shares_in_percent():
    rows = [{"name": "Rate", "value": "5%", "low": "2%", "high": "7%"}, {"name": "Due", "value": "=Rate * 30000"}]
    result = wb.calculate(calculation := calculation_of(rows))
    assert [result.blocks[0].text(row, 1) for row in range(2)] == ["5%", "1,500"]
    assert result.tables["figures"]["value"].cells() == [0.05, 1500]
    assert result.tables["calculation"]["high"].cell(0) == "7%"
    assert calculation_from_table(result.tables["calculation"]) == calculation


def test_percentages_are_not_totalled_unasked(project, tmp_path):
    assert "Total of Margin" not in wb.group(project["T"].content, by="Shop").table.names
    rows = "".join(f"2026-{month:02}-01,{off}%\n" for month in range(1, 13) for off in (5, 15))
    (tmp_path / "d.csv").write_text("Month,Off\n" + rows)
    ahead = wb.forecast(wb.read_table(tmp_path / "d.csv"), target="Off", methods=["naive"], horizon=1)
    assert ahead.tables["forecast"]["value"].cells() == pytest.approx([0.1])


def test_money_from_a_formula_is_shown_in_cents(project):
    project.set_unit("T", project.insert_column("T", "Profit", formula="Sales * Margin"), "$")
    assert usual_decimals(project["T"].content["Profit"]) == (2, True)


def test_steps_keep_a_unit_only_while_it_is_true(project):
    table = project["T"].content
    assert units(wb.sort_rows(table, by="Sales").table) == ["", "%", "$", "kg"]
    assert units(wb.scale(table).table) == units(wb.discretize(table).table) == [""] * 4
    project.set_unit("T", "Sales", "€")
    appended = wb.append(table, other=project["T"].content)
    assert units(appended.table) == ["", "%", "", "kg"]
    assert "differ in the unit of “Sales”" in appended.warnings[0]


def test_charts_and_totals_speak_in_the_unit(project):
    table = project["T"].content
    assert "runs from 0% to 12.5%" in wb.histogram(table, column="Margin").verdict
    assert "“A” is highest, with $1,185" in wb.bar(table, by="Shop", values="Sales").verdict
    chart = wb.scatter(table, x="Sales", y="Margin").blocks[0]
    assert (chart.x.unit, chart.y.percent) == ("$", True)
    assert units(wb.group(table, by="Shop", columns="Sales", statistics=["sum", "count"]).table) == ["", "", "$", ""]
    shown = {block.title: block for block in wb.summary(table).blocks}
    assert shown["Numbers in %"].text(0, 2) == "6.5%"


@pytest.mark.parametrize(
    ("code", "unit"),
    [
        (10, "%"),
        ("0.0%;[Red]-0.0%", "%"),
        ('0.0"%"', ""),
        ("#,##0.00\\ [$€-407]", "€"),
        ('_("$"* #,##0.00_);_("$"* \\(#,##0.00\\)', "$"),
        ("[$-409]0.00E+00", ""),
        ('#,##0,"k€"', ""),
    ],
)
def test_a_workbooks_formats_give_units(tmp_path, code, unit):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Plain", "Dressed"])
        sheet.write_column(1, 0, [1, 5])
        sheet.write_column(1, 1, [0.25, 0.5], book.add_format({"num_format": code}))
    table = wb.read_table(tmp_path / "t.xlsx")
    assert (units(table), table["Dressed"].cells()) == (["", unit], [0.25, 0.5])


@pytest.mark.parametrize("where", ["Sales > $100", "Margin > 8%", "Weight <= 3 kg and Sales >= $1200.00"])
def test_a_condition_takes_amounts_as_the_grid_shows_them(project, where):
    assert wb.select_rows(project["T"].content, where=where).table["Sales"].cells() == [1200]
