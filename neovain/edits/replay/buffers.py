"""Keep sheets and their Neovim buffers in step, sending and fetching as little as possible."""

import os
from collections.abc import Iterable

from neovain.edits.replay.open_file import OpenFile
from neovain.edits.request import Request
from neovain.edits.steps.patterns import required_text, with_literal_bracket
from neovain.nvim.channel import Channel
from neovain.syntax.indent import detect_indent
from neovain.text.lines import LineEdit

_LINES_SENT = 2000  # at a time: Neovim loads one batch while we pack the next
_LINES_FETCHED = 20_000


class Buffers:
    def __init__(self, channel: Channel, request: Request) -> None:
        self._channel = channel
        self._request = request
        self._shown: OpenFile | None = None

    def show(self, sheet: OpenFile) -> None:
        """Make the sheet's buffer the current one, up to date."""
        if sheet.buffer is None:
            if self._shown:
                self._channel.driver("add_buffer")
            else:  # a spare may have started in another folder
                chdir = "(vim.uv or vim.loop).chdir(...)"
                self._channel.send("nvim_exec_lua", chdir, [os.fsencode(os.getcwd())])
            lines = sheet.original.lines
            for start in range(0, len(lines), _LINES_SENT):
                batch = lines[start : start + _LINES_SENT]
                self._channel.send("nvim_buf_set_lines", 0, start, start, True, batch)
            sheet.buffer = self._channel.driver("follow_buffer", bool(sheet.original.endings))
        elif sheet is not self._shown:
            self._channel.driver("select_buffer", sheet.buffer)
        self._shown = sheet
        if sheet.unsent:
            self._channel.driver("catch_up", sheet.unsent, sheet.document.cursor + 1)
            sheet.unsent = []

    def fetch(self, sheet: OpenFile) -> list[str]:
        """Bring the sheet up to date. Only the stretch that changed is read."""
        if sheet.buffer_is_ahead:
            changes, lines = self._channel.driver("take_changes", sheet.buffer), []
            head, end = changes["head"], changes["count"] - changes["tail"]
            for start in range(head, end, _LINES_FETCHED):
                stop = min(start + _LINES_FETCHED, end)
                lines += self._channel.call("nvim_buf_get_lines", sheet.buffer, start, stop, True)
            old_end = len(sheet.document.lines) - changes["tail"]
            sheet.take_buffer_edit(LineEdit(head, old_end, lines), changes["splices"])
            sheet.buffer_is_ahead = False
        return sheet.document.lines

    def fetch_all(self, sheets: Iterable[OpenFile]) -> None:
        for sheet in [each for each in sheets if each.buffer_is_ahead]:
            self.fetch(sheet)

    def set_indent(self, sheet: OpenFile) -> None:
        if not sheet.indent_is_set:
            indent = detect_indent(sheet.original.lines, self._request.shift_width)
            self._channel.driver("indent", *indent)
            sheet.indent_is_set = True

    def matching_lines(self, sheet: OpenFile, pattern: str, limit: int) -> list[int]:
        """Neovim tries only the lines that have the pattern's own text, if it has any."""
        pattern = with_literal_bracket(pattern)
        required, candidates = required_text(pattern), None
        if not self.fetch(sheet):
            return []
        if required:
            candidates = sheet.document.rows_with(required)
        self.show(sheet)
        return list(self._channel.driver("matching_lines", pattern, limit, candidates))
