"""Opens a network file, and chooses its reader by what it holds. Readers are imported only when used."""

import gzip
import re
import zlib
from importlib import import_module
from pathlib import Path

from workbench.core.errors import Refusal
from workbench.core.words import _
from workbench.formats.inputs import BINARY_NETWORK_SUFFIXES
from workbench.formats.networks.outline import Found, excerpt
from workbench.formats.text import decode_with_notes, decoding, encoding_of
from workbench.models.bayes.network import Network

LARGEST_FILE = 128 * 2**20

_DECLARED = re.compile(rb"""<\?xml[^>]{0,99}encoding\s?=\s?["'](?!utf|us-ascii)([\w.-]{1,30})""", re.IGNORECASE)
_FIRST_WORD = re.compile(r"(?s)(?:\s++|(?://|%)[^\n]*+|/\*.*?\*/)*+(<|\w*)")
_READERS = {
    **dict.fromkeys(("network", "variable", "probability", ".bif"), "bif"),
    **dict.fromkeys(("net", "class", "node", "discrete", "continuous", "decision", "utility", ".net"), "hugin"),
    **dict.fromkeys(("bnet", ".dne", ".dnet"), "netica"),
}
_XML_READERS = {"bif": "xmlbif", "smile": "xdsl"}


def read_network(path: Path | str, *, encoding: str | None = None) -> Network:
    """The network in a BIF, XMLBIF, GeNIe XDSL, Hugin NET or Netica DNE file, which may be gzipped."""
    path = Path(path)
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix in BINARY_NETWORK_SUFFIXES:
        raise Refusal(_("The file is in its program’s own binary format. Save it as .dne in Netica, or .net in Hugin."))
    content = _content(path)
    if not content or content.isspace():
        raise Refusal(_("The file is empty, so it describes no nodes."))
    text, doubts = _decoded(content, encoding)
    found = _found(text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text, suffix)
    found.notes += [f"{doubt} {_('Saving the file as UTF-8 also settles it.')}" for doubt in doubts]
    if not found.extras:
        return found.network()
    from workbench.formats.networks.extras import restored

    return restored(found.network(), found.extras)


def _content(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = (gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file).read(LARGEST_FILE + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise Refusal(_("“{file}” is damaged or cut short, and cannot be unpacked.").format(file=path.name)) from error
    except OSError as error:
        raise Refusal(_("“{file}” cannot be opened: {cause}.").format(file=path, cause=error.strerror)) from error
    if len(content) > LARGEST_FILE:
        message = _("“{file}” holds more than {limit} MB of text, which is too much for a network.")
        raise Refusal(message.format(file=path.name, limit=LARGEST_FILE // 2**20))
    return content


def _decoded(content: bytes, chosen: str | None) -> tuple[str, tuple[str, ...]]:
    """An editor that saves XML as UTF-8 leaves the old declaration, and GeNIe's ISO-8859-1 is Windows' superset."""
    encoding, doubts = encoding_of(content, chosen)
    if not (chosen or encoding.startswith(("utf", "ascii"))) and (declared := _DECLARED.match(content)):
        return decode_with_notes(content, "cp1252" if declared[1].lower() == b"iso-8859-1" else declared[1].decode())
    with decoding(chosen):
        return content.decode(encoding), doubts


def _found(text: str, suffix: str) -> Found:
    word = start[1].lower() if (start := _FIRST_WORD.match(text)) else ""
    if word == "<":
        from workbench.formats.networks.xml_syntax import parse_xml

        root = parse_xml(text)
        if root.tag not in _XML_READERS:
            message = _("The file is XML, but neither XMLBIF nor GeNIe’s XDSL: it starts with <{tag}>.")
            raise Refusal(message.format(tag=excerpt(root.tag)))
        return _read_with(_XML_READERS[root.tag], root)
    if not (reader := _READERS.get(word) or _READERS.get(suffix)):
        raise Refusal(_("The file is not a network in the BIF, XMLBIF, GeNIe XDSL, Hugin NET or Netica DNE format."))
    return _read_with(reader, text)


def _read_with(reader: str, content: object) -> Found:
    found: Found = import_module(f"workbench.formats.networks.{reader}").read(content)
    return found
