"""The project file: a zip of versioned JSON and arrays. docs/project-files.md describes it."""

import zipfile
import zlib
from contextlib import suppress
from functools import cache, partial
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from workbench.core.errors import Refusal
from workbench.core.identity import fingerprint
from workbench.core.progress import report_progress
from workbench.core.settings import Parameter
from workbench.core.words import _
from workbench.formats.atomic import replacing
from workbench.models.registry import find_method
from workbench.project.archive import CHECKSUM, checksum, is_as_saved, read_member
from workbench.project.codec import Decoder, Encoder
from workbench.project.items import CONTENT_TYPES, OWN_METHODS, Item, ItemKind, Project
from workbench.project.jobs import Job, Outcome, dependencies
from workbench.project.naming import stored_type
from workbench.project.origin import Origin
from workbench.project.soundness import UNSOUND, can_answer, is_sound

FORMAT = "decision-workbench"
VERSION = 1
INDEX = "project.json"
MOST_BYTES = 16 * 2**30
MOST_INDEX_BYTES = 2**30
# Deflating long columns of numbers would make saving ten times slower.
LARGEST_DEFLATED_ARRAY = 2**20
_NULL = Raw(b"null")


class Snapshot(Struct, frozen=True):
    """All that a file holds: the project, the ids of the items on show, and current outcomes by job key."""

    project: Project
    shown: tuple[str, ...] = ()
    outcomes: dict[str, Outcome] = {}


class _Header(Struct):
    format: str
    version: int


class _StoredStep(Struct, forbid_unknown_fields=True):
    id: str
    method: str
    settings: dict[str, Any]


class _StoredItem(Struct, forbid_unknown_fields=True):
    id: str
    name: str
    kind: ItemKind
    method: str
    source: str
    settings: dict[str, Any]
    notes: str
    content: Raw
    outcome: Raw
    origin: Raw = _NULL
    steps: tuple[_StoredStep, ...] = ()


class Index(_Header, forbid_unknown_fields=True):
    shown: tuple[str, ...]
    items: list[_StoredItem]


def write_project(path: Path, snapshot: Snapshot) -> None:
    encoder = Encoder()
    items = [_stored(item, snapshot, encoder) for item in snapshot.project.items]
    index = encoder.encode(Index(FORMAT, VERSION, snapshot.shown, items))
    _check_size({INDEX: len(index)} | {member: array.nbytes for member, array in encoder.arrays.items()}, path)
    try:
        with replacing(path) as stream, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(INDEX, index)
            for done, (member, array) in enumerate(encoder.arrays.items()):
                report_progress(done / len(encoder.arrays))
                packing = zipfile.ZIP_STORED if array.nbytes > LARGEST_DEFLATED_ARRAY else zipfile.ZIP_DEFLATED
                archive.writestr(member, encoder.bytes_of(member), packing)
            archive.writestr(CHECKSUM, checksum(archive))
    except OSError as error:
        message = _("“{name}” could not be saved: {cause}. Any earlier file is unchanged.")
        raise Refusal(message.format(name=path.name, cause=error.strerror or error)) from error


def read_project(path: Path) -> Snapshot:
    try:
        with path.open("rb") as stream:
            if not (start := stream.read(2)):
                raise Refusal(_("“{name}” is empty.").format(name=path.name))
            if start != b"PK":
                raise _foreign(path)
            try:
                return _read(zipfile.ZipFile(stream), path)
            except zipfile.BadZipFile as error:
                raise _damaged(path, _("it was cut short or altered ({cause})").format(cause=error)) from error
            except (zlib.error, EOFError, OSError, *UNSOUND) as error:
                raise _damaged(path, error) from error
    except MemoryError as error:
        raise Refusal(_("“{name}” needs more memory than is free.").format(name=path.name)) from error
    except OSError as error:
        raise Refusal(_("“{name}” cannot be opened: {cause}.").format(name=path.name, cause=error.strerror)) from error


def _stored(item: Item, snapshot: Snapshot, encoder: Encoder) -> _StoredItem:
    """Read back at once, so that no file is ever replaced by one that would not open."""
    decoder = Decoder(encoder.bytes_of, has_written=True)
    try:
        fields = item.id, item.name, item.kind, item.method, item.source, item.settings, item.notes
        steps = tuple(_StoredStep(step.id, step.method, step.settings) for step in item.steps or ())
        content, origin = (Raw(encoder.encode(part)) for part in (item.content, item.origin))
        written = encoder.encode(_StoredItem(*fields, content, _NULL, origin, steps))
        stored = msgspec.json.decode(written, type=_StoredItem)
        _item(stored, decoder)
    except UNSOUND as error:
        raise Refusal(_("“{name}” cannot be saved: {cause}.").format(name=item.name, cause=error)) from error
    if item.method and (outcome := snapshot.outcomes.get(Job.of(snapshot.project, item).key)):
        # A result that JSON cannot hold is worked out again after opening.
        with suppress(Refusal, *UNSOUND):
            decoder.decode(written := encoder.encode(outcome.without_timeline()), Outcome)
            stored.outcome = Raw(written)
    return stored


def _read(archive: zipfile.ZipFile, path: Path) -> Snapshot:
    # Columns and the charts of them share arrays.
    decoder = Decoder(cache(partial(read_member, archive)))
    text, as_saved = _index_text(archive, path), is_as_saved(archive)
    try:
        index = msgspec.json.decode(text, type=Index)
        project = Project(tuple(_item(stored, decoder) for stored in index.items))
    except (Refusal, *UNSOUND) as error:
        # No version writes a file that it cannot read back.
        raise (_newer if as_saved else _damaged)(path, str(error).rstrip(".")) from error
    reads = {item.id: dependencies(item) for item in project.with_steps}
    if len(reads) < len(project.with_steps) or "" in reads:
        raise _damaged(path, _("an item has no id of its own"))
    try:
        TopologicalSorter(reads).prepare()
    except CycleError as error:
        raise _damaged(path, _("an item is made from itself")) from error
    # A result that is unsound, or that may not follow from the inputs, is worked out again.
    outcomes = {}
    for item, stored in zip(project.items, () if as_saved is False else index.items, strict=False):
        report_progress()
        if stored.outcome != _NULL:
            with suppress(Refusal, *UNSOUND):
                outcome = decoder.decode(stored.outcome, Outcome)
                model = outcome.result and outcome.result.model
                # Trying a model can load kernels, which would slow the opening of every sound file.
                if is_sound(outcome) and (as_saved or not model or can_answer(model)):
                    outcomes[Job.of(project, item).key] = outcome
    ids = {item.id for item in project.items}
    return Snapshot(project, tuple(id for id in dict.fromkeys(index.shown) if id in ids), outcomes)


def _index_text(archive: zipfile.ZipFile, path: Path) -> bytes:
    if INDEX not in archive.namelist():
        raise _foreign(path)
    _check_size({member.filename: member.file_size for member in archive.infolist()}, path)
    text = read_member(archive, INDEX)
    header = msgspec.json.decode(text, type=_Header)
    if header.format != FORMAT:
        raise _foreign(path)
    if header.version > VERSION:
        raise _newer(path, _("format {found}; this one reads {known}").format(found=header.version, known=VERSION))
    return text


def _item(stored: _StoredItem, decoder: Decoder) -> Item:
    report_progress()
    item = Item(stored.id, stored.name, None, stored.method, stored.source, stored.settings, stored.notes)
    if stored.kind != "analysis" and stored.method != OWN_METHODS.get(stored.kind, ""):
        raise ValueError(f"a {stored.kind} cannot have the method “{stored.method}”")
    if stored.kind in CONTENT_TYPES:
        origin = None if stored.origin == _NULL else decoder.decode(stored.origin, Origin)
        item = replace(item, content=decoder.decode(stored.content, CONTENT_TYPES[stored.kind]), origin=origin)
    # This refuses a whole number that no job's key could hold. Tables and networks have none, and would take long.
    fingerprint(stored.settings, stored.steps, None if stored.kind in ("table", "network") else item.content)
    if stored.kind == "prepared":
        sources = zip(stored.steps, (item.source, *(step.id for step in stored.steps)), strict=False)
        item = replace(item, steps=tuple(Item(s.id, s.id, None, s.method, source, s.settings) for s, source in sources))
    for part in item.steps or ([item] if stored.kind not in ("table", "prepared", "record", "talk") else []):
        if ((method := find_method(part.method)).purpose == "step") != (part is not item):
            raise ValueError(f"the method “{part.method}” is out of place")
        for name, value in part.settings.items():
            if name not in method.parameters:
                raise ValueError(f"“{part.method}” has no setting “{name}”")
            _check_setting(method.parameters[name], value)
        # A setting that is newer than the file takes its default, which is saved with the rest from then on.
        for new in (each for each in method.settings if each.name not in part.settings):
            if not (new.setting.shared and stored.kind == "analysis"):
                part.settings[new.name] = msgspec.json.decode(msgspec.json.encode(new.default, enc_hook=dict))
    return item


def _check_setting(parameter: Parameter, value: Any) -> None:
    msgspec.convert(value, stored_type(parameter))
    # These forms name nothing in another item, which may have been deleted since.
    if parameter.form in ("integer", "number", "flag", "choice") and (value is not None or not parameter.required):
        parameter.checked(value, None)


def _check_size(sizes: dict[str, int], path: Path) -> None:
    if sum(sizes.values()) > MOST_BYTES or sizes[INDEX] > MOST_INDEX_BYTES:
        message = _("“{name}” is too large: a project can hold {most} GB, of which {text} GB can be text.")
        raise Refusal(message.format(name=path.name, most=MOST_BYTES >> 30, text=MOST_INDEX_BYTES >> 30))


def _foreign(path: Path) -> Refusal:
    return Refusal(_("“{name}” is not a Decision Workbench project.").format(name=path.name))


def _newer(path: Path, cause: object) -> Refusal:
    message = _("“{name}” was saved by a newer version ({cause}). Upgrade to open it.")
    return Refusal(message.format(name=path.name, cause=cause))


def _damaged(path: Path, cause: object) -> Refusal:
    return Refusal(_("“{name}” is damaged: {cause}.").format(name=path.name, cause=cause))
