"""The sessions that one server has open, by id."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from neovain.errors import UsageError
from neovain.messages.wording import quote
from neovain.screen import ScreenError, Session


class Sessions:
    def __init__(self) -> None:
        self._open: dict[str, Session] = {}
        self._numbers = count(1)

    def add(self, session: Session) -> str:
        name = f"nvim-{next(self._numbers)}"
        self._open[name] = session
        return name

    @contextmanager
    def using(self, name: str) -> Iterator[Session]:
        if not (session := self._open.get(name)):
            hint = f"open: {' '.join(self._open) or 'none'}"
            raise UsageError("usage", f"no such session: {quote(name)}", hint)
        try:
            yield session
        except ScreenError as error:
            if error.kind == "exited":
                self.release(name)
            raise

    def release(self, name: str) -> None:
        if session := self._open.pop(name, None):
            session.release()

    def close(self) -> None:
        for name in [*self._open]:
            self.release(name)
