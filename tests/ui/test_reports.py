import re
import xml.etree.ElementTree as ET
from functools import partial

import docx
import numpy as np
import openpyxl
import pytest
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QFileDialog

import workbench as wb
from workbench.core.blocks import Chart, Hierarchy, Listing, Twig
from workbench.core.chart import Axis, Line
from workbench.core.report import Cells, Paragraph, Picture, directed, on_paper
from workbench.project.reporting import report_parts
from workbench.ui.pictures import picture_bytes
from workbench.ui.reports import pdf
from workbench.ui.reports.dialog import ReportDialog
from workbench.ui.reports.drawing import draw
from workbench.ui.theme import apply_theme, colours

ODD = '=HYPERLINK("x") <script>R&D\x07 売上'


def words_in(path):
    if path.suffix == ".docx":
        document = docx.Document(path)
        cells = (cell.text for table in document.tables for row in table.rows for cell in row.cells)
        return "\n".join([*(paragraph.text for paragraph in document.paragraphs), *cells])
    if path.suffix == ".xlsx":
        cells = [cell for sheet in openpyxl.load_workbook(path) for row in sheet.rows for cell in row]
        assert not any(cell.data_type == "f" for cell in cells)
        return "\n".join(str(cell.value) for cell in cells if cell.value is not None)
    return path.read_text("utf-8")


@pytest.mark.parametrize("ending", [".html", ".docx", ".xlsx"])
def test_the_advice_comes_first_and_is_current(linked, tmp_path, ending, qapp):
    linked.run("Defence")
    linked.observe("Branch", "Area", "calm")
    linked.annotate("Defence", ODD)
    text = words_in(wb.write_report(linked, tmp_path / f"r{ending}"))
    verdict = linked.run("Defence").verdict
    assert "“none”" in verdict.partition(":")[0]
    assert text.index("Recommendation") < text.index(verdict) < text.index(linked.run("Branch").verdict)
    assert all(words in text for words in ("Assumptions", "Loss", "Area = calm", "売上"))
    assert ("<script>" in text) == (ending != ".html")


def test_a_web_page_holds_its_pictures(linked, tmp_path, qapp):
    text = wb.write_report(linked, tmp_path / "r.html").read_text("utf-8")
    sources = re.findall(r'(?:src|href)="(.{10})', text)
    inner = [source for source in sources if source.startswith("#")]
    assert len(sources) - len(inner) >= 3 and set(sources) - set(inner) == {"data:image"}


def test_what_has_no_result_says_why_and_a_source_hides_its_folder(tmp_path, qapp):
    (path := tmp_path / "sales.csv").write_text("x,y\n1,2\n2,5\n3,5\n")
    project = wb.Document()
    project.analyse("regression", project.import_table(path).id)
    text = wb.write_report(project, tmp_path / "r.html").read_text("utf-8")
    assert "There is no result. Choose “Predict” first." in text
    assert "sales.csv" in text and str(tmp_path) not in text


def test_no_cell_is_left_out_in_silence(tmp_path, qapp):
    table = wb.Table({f"column {at}": range(at * 1000, at * 1000 + 150) for at in range(30)})
    parts = list(on_paper([Listing("rows", "Rows", table)]))
    assert {name for part in parts if isinstance(part, Cells) for name in part.rows[0]} == set(table.names)
    assert "first 100 of 150" in parts[-1].text
    project = wb.Document()
    project.add("Wide", table)
    assert "29149" in words_in(wb.write_report(project, tmp_path / "r.xlsx", ["Wide"]))


def test_pages_hold_every_strip_and_no_heading_ends_one(qapp):
    table = wb.Table({"remark": ["word " * 3000, *["short"] * 90]})
    parts = [part for at in range(6) for part in (Paragraph("Head", "heading"), Paragraph("text " * 170 * at))]
    strips = [strip for part in on_paper([*parts, Listing("t", "Table", table)]) for strip in pdf._strips(part)]
    pages = pdf._dealt(strips)
    assert [strip for page in pages for strip in page if strip is not strips[-1].head] == [
        strip for strip in strips if strip is not strips[-1].head
    ]
    assert all(sum(s.above + s.height for s in page) - page[0].above <= pdf.PAGE_HEIGHT for page in pages)
    assert pages[-1][0] is strips[-1].head and not any(page[-1].above == 26 for page in pages)


def test_a_note_stays_on_the_page_of_its_picture(qapp):
    half = Picture("", b"", 100, pdf.PAGE_HEIGHT // 2 - 5)
    assert [len(page) for page in pdf._dealt(pdf._all_strips([half, half, Paragraph("A note", "note")]))] == [1, 2]


def test_a_heading_after_a_short_section_goes_with_its_picture(qapp):
    half, heading = Picture("", b"", 100, pdf.PAGE_HEIGHT // 2), Paragraph("Next", "heading")
    parts = [half, heading, Paragraph("One\nTwo\nThree\nFour"), heading, Paragraph("Words"), half]
    assert [len(page) for page in pdf._dealt(pdf._all_strips(parts))] == [6, 3]


def test_the_command_line_writes_a_pdf_and_refuses_other_endings(command, tmp_path, qapp):
    apply_theme("dark")
    command("report", "example:warehouse", tmp_path / "r.pdf")
    assert (tmp_path / "r.pdf").read_bytes().startswith(b"%PDF") and colours().dark
    assert ".docx" in command("report", "example:warehouse", tmp_path / "r.txt", status=2)


def test_the_window_writes_a_report(user, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_any: (str(tmp_path / "board"), ""))
    user.click(user.window.start_page.examples["warehouse"])
    user.control("R")
    dialog = user.window.findChild(ReportDialog)
    dialog.format.setCurrentIndex(dialog.format.values.index(".docx"))
    user.click(dialog.go)
    assert user.views[0].verdict.text.text() in words_in(tmp_path / "board.docx")


def test_canvases_and_charts_become_pictures(user):
    user.click(user.window.start_page.examples["robbery"])
    _name, canvas = next(iter(user.window.workspace.panes.values())).pictures()[0]
    assert "Robbery" in "".join(ET.fromstring(picture_bytes(canvas, ".svg")).itertext())
    assert QImage.fromData(picture_bytes(canvas, ".png")).width() == 3 * canvas.width()
    assert picture_bytes(canvas, ".pdf").startswith(b"%PDF")
    charts = dict(user.window.item_commands()[-1][1])
    (_text, copy), _save = charts.pop("Network")
    copy()
    assert charts and QGuiApplication.clipboard().image().width() == 3 * canvas.width()


def parts_of(project, *names):
    return report_parts(project, [project[name] for name in names], "Report", partial(draw, project))


def text_of(parts):
    shown = list(on_paper(parts))
    cells = [" | ".join(row) for part in shown if isinstance(part, Cells) for row in part.rows]
    return "\n".join([*(part.text for part in shown if isinstance(part, Paragraph)), *cells])


def test_formulas_and_typed_tables_are_among_the_assumptions(qapp):
    project = wb.Document()
    project.add("Plan", wb.calculation_of([{"name": "A", "value": "normal(5, 1)"}, {"name": "B", "value": "=A * 7"}]))
    project.analyse("risk", "Plan", "Risk")
    project.add("Offers", wb.Table({"Supplier": ["P", "Q"], "Price": [10.125, 12], "Quality": [8, 9]}))
    project.analyse("goals", "Offers", "Choice", better={"Price": "less", "Quality": "more"})
    text = text_of(parts_of(project, "Risk", "Choice"))
    assert all(words in text for words in ("B | =A * 7", "normal(5", "P | 10.125 | 8"))
    assert "Drag the" not in text
    text = text_of(parts_of(wb.open_example("wildcatter-tree"), "Test, then drill?"))
    assert "Soaking | 0.2 | =1 - Dry - Wet" in text and "=Reads closed" in text


@pytest.mark.parametrize(
    ("example", "item", "title"),
    [("segments", "Customer segments", "The map and its segments"), ("by-hand", "Forward, 3-2-1", "The network")],
)
def test_a_map_and_a_neural_network_are_drawn(example, item, title, qapp):
    assert title in [part.title for part in parts_of(wb.open_example(example), item) if isinstance(part, Picture)]


def test_a_tree_is_drawn_whole_or_not_at_all(qapp):
    def fan(count):
        twigs = (Twig(-1, "", "root"), Twig(0, "", "a"), Twig(0, "", "b"), *[Twig(1, "", "leaf")] * count)
        return list(draw(wb.Document(), Hierarchy("tree", "Tree", twigs)))

    assert fan(18)[0].height > 3 * fan(4)[0].height and not fan(60)


def test_lines_are_as_thick_in_a_report_as_on_the_screen(qapp):
    level = Line(np.array([0.0, 1.0]), np.array([1.0, 1.0]), colour=0)
    (picture,) = draw(wb.Document(), Chart("c", "C", Axis("x"), Axis("y"), (level,)))
    image = QImage.fromData(picture.png)
    assert sum(image.pixelColor(image.width() // 2, y).saturation() > 150 for y in range(image.height())) >= 6


def test_a_right_to_left_name_does_not_turn_its_sentence_round():
    assert directed("“مصنع كبير جدا” 4 wins") == "\u200e“مصنع كبير جدا\u200e” 4 wins"
    assert directed("هذه ملاحظة (2027).") == "\u200fهذه ملاحظة (2027)."
    assert directed("売上") == "売上"


def test_the_advice_on_show_leads(qapp):
    project = wb.open_example("supplier")
    for name, words in (("Which supplier", "Choose “National”"), ("Weights", "Use the weights")):
        project.show(name)
        parts = report_parts(project, [project["Weights"], project["Which supplier"]], "Report", lambda _subject: ())
        assert next(part.text for part in parts if getattr(part, "role", "") == "verdict").startswith(words)
