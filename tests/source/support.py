"""Building small documents, and finding nodes in them."""

import json
from collections.abc import Iterator

import libcst as cst

from fitlint.source.document import read_document
from fitlint.source.parsing import ParsedCell, parse
from fitlint.source.sites import NodeSite


def code_cell(code: str) -> dict:
    return {"cell_type": "code", "metadata": {}, "outputs": [], "source": code.splitlines(True)}


def notebook(*cells: str | dict, **fields: object) -> bytes:
    stored = [code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    return json.dumps({"cells": stored, "nbformat": 4, **fields}, indent=1).encode()


def parse_cell(code: str) -> ParsedCell:
    return parse(read_document("a.ipynb", notebook(code))).cells[0]


def parse_script(code: str | bytes) -> ParsedCell:
    content = code.encode() if isinstance(code, str) else code
    return parse(read_document("a.py", content)).cells[0]


def sites(cell: ParsedCell, kind: type) -> Iterator[NodeSite]:
    for top in cell.body:
        pending = [(top, top)]
        while pending:
            statement, node = pending.pop()
            if isinstance(node, cst.BaseSmallStatement | cst.BaseCompoundStatement):
                statement = node
            if isinstance(node, kind):
                yield NodeSite(cell, top, statement, node)
            pending += [(statement, child) for child in reversed(node.children)]


def fits(cell: ParsedCell) -> list[NodeSite]:
    """The calls of a function named `fit`."""
    calls = sites(cell, cst.Call)
    return [site for site in calls if getattr(site.node.func, "value", None) == "fit"]
