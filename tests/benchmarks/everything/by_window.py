"""Times a case in the real window, from the request until its result is painted. One window serves every case."""

import os
import sys
from functools import cache, partial
from pathlib import Path
from unittest.mock import patch

from event_loop import Watch, settle
from PySide6.QtWidgets import QApplication, QFileDialog

import workbench as wb
from everything.memory import Rise
from workbench.formats.inputs import PROJECT_SUFFIX
from workbench.models.registry import import_methods
from workbench.project.items import OWN_METHODS
from workbench.ui import exporting, questions
from workbench.ui.app import started_application
from workbench.ui.dialog import Dialog
from workbench.ui.network.arrangement import placed
from workbench.ui.window import Window

# Work that ends sooner is over before anyone could cancel it.
LEAST_TO_CANCEL_SECONDS = 0.15
_errors, _refusals = [], []


def warm(folder):
    _clear(_window(folder))


def measure(case, folder, scale, limit):
    """At the larger scale it asks again, and cancels a third of the way through the work."""
    try:
        return _measured(_window(folder), case, folder, scale, limit)
    finally:
        # A player, or an autosave, must not go on while another way is timed.
        _clear(_window(folder))


def _measured(window, case, folder, scale, limit):
    watch, peak = _watched(window, case, folder, scale, limit)
    figures = {"gap_seconds": watch.gap_seconds, "cancel_seconds": watch.cancel_seconds, "peak_mb": peak}
    if watch.cancel_seconds is not None:
        return figures | {"outcome": "timed out", "note": f"cancelled after {limit:g} s"}
    _require_result(window, case, folder)
    if scale > 1 and watch.work_seconds > LEAST_TO_CANCEL_SECONDS:
        _clear(window)
        figures["cancel_seconds"] = _watched(window, case, folder, scale, watch.work_seconds / 3)[0].cancel_seconds
    is_hidden = QApplication.platformName() == "offscreen"
    return figures | {"seconds": watch.seconds, "note": "drawn off screen" if is_hidden else ""}


@cache
def _window(folder):
    if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")) and sys.platform == "linux":
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    started_application()
    window = Window(Path(folder, f"window-{os.getpid()}"))
    sys.excepthook = lambda _kind, error, _trace: _errors.append(error)
    window.session.background.refused.connect(_refusals.append)
    window.show()
    return window


def _clear(window):
    """The window starts its worker before it is needed, and a cancel may have ended it."""
    session = window.session
    settle(window, partial(session.replace, None))
    settle(window, partial(session.start, "", partial(session.in_worker, import_methods), id))


def _watched(window, case, folder, scale, cancel_after):
    request = {"run": _running, "read": _reading, "write": _writing}[case.action](window, case, folder, scale)
    _errors.clear()
    _refusals.clear()
    rise = Rise()
    with patch.object(QFileDialog, "getSaveFileName", return_value=(str(case.target(folder)), "")):
        watch = Watch(window, request, _accept_dialog, cancel_after)
    if _errors:
        raise _errors[0]
    return watch, rise.peak()


def _accept_dialog():
    if not isinstance(dialog := QApplication.activeModalWidget(), Dialog):
        return False
    if dialog.problem.isVisible():
        _refusals.append(dialog.problem.text())
        dialog.reject()
    else:
        dialog.repaint()
        dialog.go.click()
    return True


def _require_result(window, case, folder):
    if case.action == "write":
        if not Path(folder, "written" + case.suffix).exists():
            raise wb.Refusal(" ".join(_refusals) or "Nothing was written.")
        return
    if not window.session.visible:
        raise wb.Refusal(" ".join(_refusals) or "Nothing was opened.")
    shown = window.session.visible[-1]
    if (item := shown.steps[-1] if shown.steps else shown).method:
        if (outcome := window.session.document.outcome(item.id)) is None:
            raise wb.Refusal(window.session.why_stopped(item.id) or "No result was shown.")
        if outcome.result is None:
            raise wb.Refusal(outcome.refusal)


def _content(input, folder, scale):
    content = input.content(folder, scale)
    return placed(content) if input.kind == "Network" else content


def _running(window, case, folder, scale):
    """The input is on show first, unless the method is the one that shows it."""
    document, method = wb.Document(), case.method
    settings = case.settings_with(lambda other: document.add(other.name, _content(other, folder, scale)).id)
    is_own = method.id in OWN_METHODS.values()
    on_input = {name: settings.pop(name) for name in list(settings) if is_own or method.parameters[name].setting.shared}
    item = document.add("Input", _content(case.input, folder, scale), **on_input)
    document.show(item.id)
    if is_own:
        return partial(window.session.replace, document)
    settle(window, partial(window.session.replace, document))
    return partial(questions.answer, method, window.session, item, **settings)


def _reading(window, case, folder, scale):
    kind = None if case.input.kind == "Project" else case.input.kind
    return partial(window.files.open, [case.input.file(folder, scale)], kind)


def _writing(window, case, folder, scale):
    document = content = _content(case.input, folder, scale)
    if case.input.kind != "Project":
        (document := wb.Document()).add("Input", content)
    settle(window, partial(window.session.replace, document))
    (view,) = (pane.view for pane in window.workspace.panes.values())
    requests = {
        "Table": partial(exporting.export_table, view, content, None),
        "Network": partial(exporting.export_network, view, content, False),
        "Project": window.files.save_as if case.suffix == PROJECT_SUFFIX else window.report,
    }
    return requests[case.input.kind]
