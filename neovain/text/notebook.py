"""A Jupyter notebook as steps see it: the text of its cells, each under a marker line.

Writing it back changes only the sources that were edited. Outputs and metadata keep their bytes.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from neovain.messages.errors import EditFailed
from neovain.text import Text, short_hash

MARKER = r"# %% (cell\d+|new)(?: ([\w+#-]+))?$"
"""A cell's name, and `markdown`, `raw` or the language of its code."""

_NOT_CODE = ("markdown", "raw")


class _Value(NamedTuple):
    """A JSON value, and where its text stands."""

    start: int
    end: int
    value: Any


class Notebook:
    """Raises ValueError for a text that is no notebook, or that holds a marker line."""

    def __init__(self, stored: Text) -> None:
        self._stored, self._json = stored, stored._replace(bom=False).content()
        try:
            top = dict(_members(self._json, self._json.index("{")))
            self._list = top["cells"]
            self._cells = [cell for _, cell in _members(self._json, self._list.start)]
            self._has_ids = "nbformat_minor" in top and top["nbformat_minor"].value >= 5
            language = _language(top["metadata"].value if "metadata" in top else {})
            self._kinds = [cell.value["cell_type"] for cell in self._cells]
            self._sources = ["".join(cell.value["source"]) for cell in self._cells]
        except (LookupError, TypeError, AttributeError, RecursionError) as error:
            raise ValueError("not a notebook") from error
        self.lines = []
        for number, (kind, source) in enumerate(zip(self._kinds, self._sources, strict=True), 1):
            if re.search(f"(?m)^{MARKER}", source):
                raise ValueError("a cell holds a marker line")
            self.lines.append(f"# %% cell{number} {kind if kind in _NOT_CODE else language}")
            self.lines += source.split("\n") if source else []

    def stored(self, lines: list[str]) -> Text:
        """The file, once its cells read as these lines."""
        if lines == self.lines:
            return self._stored
        unused, cells = {f"cell{n + 1}": n for n in range(len(self._cells))}, []
        for name, kind, source in _split(lines):
            number = unused.pop(name, None)
            if number is not None and self._kinds[number] == kind:
                cells.append(self._changed(number, source))
            else:
                cells.append(self._new(kind, source, len(cells)))
        text, whole = self._json, self._list
        gap = self._gap()
        closing = text[self._cells[-1].end : whole.end] if self._cells else f"{gap[:-1]}]"
        new = f"[{gap}{f',{gap}'.join(cells)}{closing}" if cells else "[]"
        result = Text.split(text[: whole.start] + new + text[whole.end :])
        return result._replace(bom=self._stored.bom, encoding=self._stored.encoding)

    def _gap(self) -> str:
        """What stands before each cell."""
        if not self._cells:
            return f"{self._stored.newline}  "
        return self._json[self._list.start + 1 : self._cells[0].start]

    def _changed(self, number: int, source: str) -> str:
        text, cell, old = self._json, self._cells[number], self._sources[number]
        source += old[len(old.rstrip("\n")) :]
        if source == old:
            return text[cell.start : cell.end]
        value = dict(_members(text, cell.start))["source"]
        if isinstance(value.value, str):
            new = self._quoted(source)
        else:
            spellings = {e.value: text[e.start : e.end] for _, e in _members(text, value.start)}
            pieces = re.findall(r"[^\n]*\n|[^\n]+", source)
            items = [spellings.get(each) or self._quoted(each) for each in pieces]
            is_on_one_line = value.value and "\n" not in text[value.start : value.end]
            new = f"[{', '.join(items)}]" if is_on_one_line else self._listed(items, 1)
        return text[cell.start : value.start] + new + text[value.end : cell.end]

    def _new(self, kind: str, source: str, position: int) -> str:
        fields = {"cell_type": self._quoted(kind), "metadata": "{}"}
        if kind == "code":
            fields |= {"execution_count": "null", "outputs": "[]"}
        if self._has_ids:
            seed = f"{position}{source}{self._json}".encode(errors="replace")
            fields["id"] = self._quoted(short_hash(seed, 8))
        pieces = re.findall(r"[^\n]*\n|[^\n]+", source)
        fields["source"] = self._listed([*map(self._quoted, pieces)], 1)
        return self._listed([f'"{key}": {value}' for key, value in sorted(fields.items())], 0, "{}")

    def _listed(self, items: list[str], depth: int, brackets: str = "[]") -> str:
        """`depth` counts from a cell, which is two levels deep."""
        gap = self._gap()
        margin = gap.lstrip("\r\n")
        unit = margin[: len(margin) // 2]
        outer, inner = gap + unit * depth, gap + unit * (depth + 1)
        return (
            f"{brackets[0]}{inner}{f',{inner}'.join(items)}{outer}{brackets[1]}" if items else "[]"
        )

    def _quoted(self, text: str) -> str:
        return json.dumps(text, ensure_ascii=self._json.isascii() and "\\u00" in self._json)


def _language(metadata: dict[str, Any]) -> str:
    named = metadata.get("kernelspec", {}).get("language")
    named = named or metadata.get("language_info", {}).get("name") or "python"
    return re.sub(r"[^\w+#-]", "", named.lower()) or "code"


def _split(lines: list[str]) -> Iterator[tuple[str, str, str]]:
    """The name, the kind and the source of each cell."""
    markers = [(row, found) for row, line in enumerate(lines) if (found := re.match(MARKER, line))]
    starts = [*(row for row, _ in markers), len(lines)]
    if "".join(lines[: starts[0]]).strip():
        hint = "start it with a line `# %% new` or `# %% new markdown`"
        raise EditFailed("bad_text", "the notebook would have text above its first cell", hint)
    for (row, marker), stop in zip(markers, starts[1:], strict=True):
        kind = marker[2] if marker[2] in _NOT_CODE else "code"
        yield marker[1], kind, "\n".join(lines[row + 1 : stop]).rstrip("\n")


def _members(text: str, start: int) -> Iterator[tuple[str, _Value]]:
    """Those of the object or the array at an offset. The standard library reads each."""
    decode, skip = json.JSONDecoder().raw_decode, re.compile(r"[^\s,:]").search
    at, key = start + 1, ""
    while (found := skip(text, at)) and found[0] not in "]}":
        if text[start] == "{":
            key, at = decode(text, found.start())
            found = skip(text, at) or found
        value, at = decode(text, found.start())
        yield key, _Value(found.start(), at, value)
