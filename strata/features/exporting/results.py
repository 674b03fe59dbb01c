"""What the exports and `graph` return."""

from typing import NotRequired, TypedDict


class Export(TypedDict):
    """`entries` is how many were exported. `written` and `removed` name files."""

    format: str
    path: str
    written: list[str]
    removed: list[str]
    entries: int
    dry_run: bool
    warnings: list[str]


class LinesExport(Export):
    """`text` holds the lines if the path was `-`."""

    records: int
    unreadable: int
    text: NotRequired[str]


class BlockExport(Export):
    """`state` says how the block was found: `fresh`, `stale` or `missing`. `core` and `headstones` are IDs."""

    state: str
    core: list[str]
    headstones: list[str]


class GraphNode(TypedDict):
    id: str
    claim: str
    standing: str


GraphEdge = TypedDict("GraphEdge", {"kind": str, "from": str, "to": list[str]})


class Drawing(TypedDict):
    format: str
    text: str
    nodes: list[GraphNode]
    edges: list[GraphEdge]
    warnings: list[str]
