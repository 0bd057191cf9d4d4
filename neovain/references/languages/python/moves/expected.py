"""Tests that expect a module's name or path in what Python prints: a repr, or a traceback."""

import re

from neovain.messages.diagnostics import Diagnostic
from neovain.references.languages.python.identifiers import spelled
from neovain.references.languages.python.modules import is_test_path
from neovain.references.languages.python.moves.repair import Repair
from neovain.references.languages.python.strings import string_of
from neovain.syntax.nodes import text_of
from neovain.syntax.points import TextEdit


def follow_in_output(repair: Repair, old: str, new: str, words: list[str] | None = None) -> None:
    """Repoint a repr, and warn of the rest. `words` are what has left a module that stays."""
    *packages, last = old.split(".")
    dotted = r"(\\?\.)".join(map(re.escape, old.split(".")))
    follows = rf"(?=\\?\.(?:{'|'.join(words)})\b)" if words else r"(?=\\?\.)"
    in_traceback = rf"""File "[^"]*\b{last}\\?\.py"""
    paths = [p for p in repair.spelling_paths(last) if is_test_path(repair.project.root, p)]
    for document in repair.project.spelling(last, paths):
        changes: list[TextEdit] = []
        is_pieced = packages and document.holds(f"<{'.'.join(packages)}.{{")
        pieced = rf"""|["']{last}\.[A-Z]""" if is_pieced else ""
        strings = {each.row: s for each in spelled(document, last) if (s := string_of(each))}
        for row, string in strings.items():
            line, text = document.lines[row], text_of(string)
            if found := re.search(rf"(?:(?<=<)|(?<=class ')){dotted}{follows}", line):
                dot = found[1] if packages else "."
                changes.append(((row, found.start()), (row, found.end()), new.replace(".", dot)))
            elif re.search(rf"<{dotted}\\?\.|{in_traceback}{pieced}", line) and (
                not words or any(re.search(rf"\b{word}\b", text) for word in words)
            ):
                message = f"line {row + 1} may expect {old} in some output"
                repair.resolver.warnings.append(
                    Diagnostic("warning", "still_used", message, document.name, row + 1)
                )
        if changes:
            document.change(changes)
