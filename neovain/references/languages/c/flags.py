"""The flags that clangd compiles a file with: the project's own, or else a guess."""

import json
import os
import re
import shlex
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from glob import glob

from neovain.references.project import Project
from neovain.store.paths import is_under

HEADERS = (".h", ".hh", ".hpp", ".hxx")

_CPP_SOURCES = (".cpp", ".cc", ".cxx", ".c++")
_DATABASES = ("", "build/", "*build*/", "build/*/", "out/", "out/*/")
_BUILD_FILES = """akefile .mk .am .ac .in CMakeLists.txt .cmake meson.build BUILD .bazel .bzl .gn
    .gyp .vcxproj .ini setup.py build.rs SConstruct SConscript"""
# Only what decides how code reads. Other flags can load plugins or write files.
_WITH_PATH = "-I|-isystem|-iquote|-idirafter|-include|-imacros|-isysroot|--sysroot"
_WITH_VALUE = re.compile(f"({_WITH_PATH}|-D|-U|--target)(?!-)=?(.*)", re.DOTALL)
_SWITCH = re.compile(
    r"-std=[\w+]+|-stdlib=[\w+]+|-O\w?|-pthread|-nostdinc(\+\+)?|-m(32|64|(arch=|avx|sse)[\w.+-]*)"
    r"|-f(no-)?(exceptions|rtti|freestanding|openmp|ms-extensions|char8_t|(un)?signed-char)"
)
_CPP_WORDS = re.compile(r"^\s*(class \w|namespace\b|template ?<|public:|#include <\w+>)")


class Flags:
    def __init__(self, project: Project) -> None:
        self._project = project

    def of(self, path: str, lines: list[str]) -> list[str]:
        is_cpp = self._is_cpp(path, lines)
        language = ("c++" if is_cpp else "c") + ("-header" if path.endswith(HEADERS) else "")
        standard = ["-std=gnu++20"] if is_cpp else []
        own = self._recorded(path, is_cpp)
        fitting = [each for each in own if not each.startswith("-std=") or ("++" in each) == is_cpp]
        is_exact = path in self._commands
        return [
            "-x",
            language,
            *standard,
            *fitting,
            *([] if is_exact else self._guessed(path, own)),
        ]

    def _is_cpp(self, path: str, lines: list[str]) -> bool:
        if not path.endswith(".h"):
            return not path.endswith(".c")
        return self._has_only_cpp or any(map(_CPP_WORDS.match, lines))

    @cached_property
    def _has_only_cpp(self) -> bool:
        return bool(self._project.paths(_CPP_SOURCES)) and not self._project.paths([".c"])

    def _recorded(self, path: str, is_cpp: bool) -> list[str]:
        """A file that has no command borrows that of the nearest file in its language."""

        def likeness(other: str) -> tuple[bool, int]:
            return other.endswith(".c") != is_cpp, len(os.path.commonpath([path, other]))

        if not self._commands:
            listed = self._text(os.path.join(self._project.root, "compile_flags.txt"))
            return [*_harmless(map(str.strip, listed.splitlines()), self._project.root)]
        nearest = path if path in self._commands else max(self._commands, key=likeness)
        folder, command = self._commands[nearest]
        try:
            return [*_harmless(shlex.split(command), folder)]
        except ValueError:
            return []

    @cached_property
    def _commands(self) -> dict[str, tuple[str, str]]:
        """The folder and the command for each file. A database that is broken counts as none."""
        root, commands = self._project.root, {}
        patterns = (f"{folder}compile_commands.json" for folder in _DATABASES)
        found = (name for each in patterns for name in sorted(glob(each, root_dir=root)))
        if name := next(found, None):
            with suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError):
                for entry in json.loads(self._text(os.path.join(root, name))):
                    folder = os.path.join(root, entry["directory"])
                    command = str(entry.get("command") or shlex.join(entry["arguments"]))
                    path = os.path.realpath(os.path.join(folder, entry["file"]))
                    commands[path] = folder, command
        return {path: each for path, each in commands.items() if is_under(path, root)}

    def _guessed(self, path: str, own: list[str]) -> list[str]:
        """Only a folder that is meant for it may hide a header of the system, such as time.h."""
        root = self._project.root

        def distance(folder: str) -> tuple[int, str]:
            return -len(os.path.commonpath([path, folder])), folder

        folders = sorted(self._header_folders, key=distance)
        public = [e for e in folders if e == root or os.path.basename(e) in ("include", "inc")]
        flags = [f"-I{each}" for each in public] + [f"-iquote{each}" for each in folders]
        # A folder that is also given with -idirafter loses its place before the system's.
        taken = {*public, *(os.path.normpath(each[2:]) for each in own if each.startswith("-I"))}
        return flags + [f"-idirafter{each}" for each in folders if each not in taken]

    @cached_property
    def _header_folders(self) -> set[str]:
        """With the folders above them, as for `#include "library/part.h"`."""
        folders = {self._project.root}
        for path in self._project.paths(HEADERS):
            while (path := os.path.dirname(path)) not in folders:
                folders.add(path)
        return folders

    def _text(self, path: str) -> str:
        data = self._project.files.disk.read(os.path.realpath(path)) or b""
        return data.decode("utf-8-sig", "replace")


def build_spells(project: Project, text: str) -> bool:
    """Whether a Makefile or the like has a text, as it does in `-DVERSION=1`."""
    return bool(project.spelling(text, project.paths(_BUILD_FILES.split())))


def _harmless(command: Iterable[str], folder: str) -> Iterator[str]:
    words = ("--target" if word == "-target" else word for word in command)
    for word in words:
        if word.startswith("-X"):  # what follows is for another program
            next(words, None)
        elif _SWITCH.fullmatch(word):
            yield word
        elif (found := _WITH_VALUE.fullmatch(word)) and (value := found[2] or next(words, "")):
            flag = found[1]
            if re.fullmatch(_WITH_PATH, flag):
                beside = os.path.join(folder, value)
                is_searched = flag in ("-include", "-imacros") and not os.path.exists(beside)
                value = value if is_searched else beside
            # As one word, since clang would read a value such as `@file` as more flags.
            yield f"{flag}={value}" if flag.startswith("--") else flag + value
