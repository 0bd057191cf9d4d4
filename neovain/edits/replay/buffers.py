"""Keep open files and their Neovim buffers in step, sending and fetching as little as possible."""

import os

from neovain.edits.replay.open_file import OpenFile
from neovain.edits.steps.patterns import required_text, with_literal_bracket
from neovain.nvim.channel import Channel
from neovain.request import Settings
from neovain.syntax.indent import detect_indent
from neovain.text.lines import LineEdit

_LINES_SENT = 2000  # at a time: Neovim loads one batch while we pack the next
_LINES_FETCHED = 20_000


class Buffers:
    """A file gets a buffer only once a step needs Neovim for it."""

    def __init__(self, channel: Channel, settings: Settings) -> None:
        self.channel = channel
        self._settings = settings
        self._shown: OpenFile | None = None

    def show(self, file: OpenFile) -> None:
        """Make the file's buffer the current one, up to date."""
        if file.buffer is None:
            if self._shown:
                self.channel.driver("add_buffer")
            else:  # a spare may have started in another folder
                chdir = "(vim.uv or vim.loop).chdir(...)"
                self.channel.send(
                    "nvim_exec_lua", chdir, [os.fsencode(self._settings.workspace.base)]
                )
            lines = file.original.lines
            for start in range(0, len(lines), _LINES_SENT):
                batch = lines[start : start + _LINES_SENT]
                self.channel.send("nvim_buf_set_lines", 0, start, start, True, batch)
            file.buffer = self.channel.driver("follow_buffer", bool(file.original.endings))
        elif file is not self._shown:
            self.channel.driver("select_buffer", file.buffer)
        self._shown = file
        if file.unsent:
            self.channel.driver("catch_up", file.unsent, file.document.cursor + 1)
            file.unsent = []

    def fetch(self, file: OpenFile) -> list[str]:
        """Bring the file up to date. Only the stretch that changed is read."""
        if file.buffer_is_ahead:
            changes, lines = self.channel.driver("take_changes", file.buffer), []
            head, end = changes["head"], changes["count"] - changes["tail"]
            for start in range(head, end, _LINES_FETCHED):
                stop = min(start + _LINES_FETCHED, end)
                lines += self.channel.call("nvim_buf_get_lines", file.buffer, start, stop, True)
            old_end = len(file.document.lines) - changes["tail"]
            file.take_buffer_edit(LineEdit(head, old_end, lines), changes["splices"])
            file.buffer_is_ahead = False
        return file.document.lines

    def set_indent(self, file: OpenFile) -> None:
        if not file.indent_is_set:
            indent = detect_indent(file.original.lines, self._settings.shift_width)
            self.channel.driver("indent", *indent)
            file.indent_is_set = True

    def matching_lines(self, file: OpenFile, pattern: str, limit: int) -> list[int]:
        """Neovim tries only the lines that have the pattern's own text, if it has any."""
        pattern = with_literal_bracket(pattern)
        required, candidates = required_text(pattern), None
        if not self.fetch(file):
            return []
        if required:
            candidates = file.document.rows_with(required)
        self.show(file)
        return list(self.channel.driver("matching_lines", pattern, limit, candidates))
