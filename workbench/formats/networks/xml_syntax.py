"""Parses and writes XML. Entities are refused, and nothing outside the file is ever fetched."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element, ParseError, SubElement, TreeBuilder, indent, tostring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from workbench.core.errors import Refusal
from workbench.core.words import _
from workbench.formats.networks.outline import check_extent

NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class _Builder(TreeBuilder):
    """Tags and attributes lose their namespaces and capitals."""

    depth = parts = 0

    def start(self, tag: str | Callable[..., Any], attributes: dict[str, str], /) -> Element:
        self.depth += 1
        # A long namespace or a default attribute, stated once, is repeated in every element.
        size, plain = len(tag := str(tag)), {}
        for name, value in attributes.items():
            size += len(name) + len(value) + 16
            plain[_plain(name)] = value
        self.parts += 1 + size // 128
        check_extent(self.depth, self.parts)
        return super().start(_plain(tag), plain)

    def end(self, tag: str | Callable[..., Any], /) -> Element:
        self.depth -= 1
        return super().end(_plain(str(tag)))


def parse_xml(text: str) -> Element:
    if text.lstrip().startswith("<?XML"):
        raise Refusal(
            _("The file is in the XML form of BIF from before version 0.3. Save it as XMLBIF 0.3, or as BIF.")
        )
    parser = DefusedXMLParser(target=_Builder(), forbid_dtd=False, forbid_entities=True, forbid_external=True)
    try:
        parser.feed(text.lstrip())
        root: Element = parser.close()
    except DefusedXmlException as error:
        raise Refusal(_("The file defines XML entities, which no network needs. They are not read.")) from error
    except (ParseError, UnicodeError) as error:
        raise Refusal(_("The file is cut short, or is not well-formed XML: {cause}.").format(cause=error)) from error
    return root


def only(parent: Element, tag: str, owner: str) -> Element | None:
    if len(found := parent.findall(tag)) > 1:
        raise Refusal(_("“{name}” has more than one <{tag}>.").format(name=owner, tag=tag))
    return found[0] if found else None


def text_of(element: Element | None) -> str:
    return "" if element is None else "".join(element.itertext()).strip()


def add(parent: Element, tag: str, text: str | None = None, /, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    element.text = text and NOT_XML.sub(" ", text)
    return element


def document(root: Element) -> str:
    indent(root, "\t")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'


@lru_cache(maxsize=256)
def _plain(name: str) -> str:
    return name.rpartition("}")[2].lower()
