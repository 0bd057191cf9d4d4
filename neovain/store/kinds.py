"""Tell the files that people write from those that tools do."""

import codecs
import os
import re

from neovain.text import Text

BINARY = "binary"
LARGEST_BYTES = 32 * 2**20

_SNIFFED_BYTES = 8000  # as git does
_LOCK_NAMES = {
    *("package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "go.sum", "go.work.sum"),
    *("packages.lock.json", "package.resolved", "pylock.toml", "conda-lock.yml"),
    *(".terraform.lock.hcl", "lazy-lock.json", "nvim-pack-lock.json"),
}
_LOCK_SUFFIXES = (".lock", ".lockfile")
_MINIFIABLE = (".js", ".mjs", ".cjs", ".css")
_MINIFIED_NAME = r"[.-]min\.(?:[cm]?js|css)$|\.(?:[cm]?js|css|d\.ts)\.map$"
_MINIFIED_LINE = 300  # bytes, on average
_HEADER = re.compile(
    rb"(?:\s+|\xef\xbb\xbf|<\?php|<\?xml.*|(?:#|//|--|;).*|/\*[\s\S]*?(?:\*/|\Z)|<!--[\s\S]*?-->)*+"
)
_GENERATED = re.compile(
    rb"@generated\b|<auto-?generated|generated.{0,200}do not (?:edit|modify)"
    rb"|do not (?:edit|modify).{0,200}generated",
    re.IGNORECASE | re.DOTALL,
)


def kind_of(path: str, size: int, is_generated: bool | None = None) -> str | None:
    """None for a file that people write. `is_generated` is what the project says, if anything."""
    with open(path, "rb", buffering=0) as file:
        start = file.read(_SNIFFED_BYTES)
        is_wide = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE))
        if b"\0" in start and not is_wide:
            return BINARY
        if size > LARGEST_BYTES:
            return "oversized"
        if is_wide and not _is_wide_text(start + file.readall()):
            return BINARY
    if is_generated is not None:
        return "generated" if is_generated else None
    name = os.path.basename(path).lower()
    if name.endswith(_LOCK_SUFFIXES) or name in _LOCK_NAMES:
        return "lock"
    if name.endswith((*_MINIFIABLE, ".map")) and is_minified(name, start):
        return "minified"
    header = _HEADER.match(start)
    if header and _GENERATED.search(header[0]):
        return "generated"
    return None


def _is_wide_text(data: bytes) -> bool:
    """Binary data can start as UTF-16 does, but soon holds a control code or half a pair."""
    try:
        content = Text.decode(data).content()
    except UnicodeError:
        return False
    return not re.search("[\0-\x08\ud800-\udfff]", content)


def is_minified(name: str, start: bytes) -> bool:
    is_dense = len(start) > 2000 and len(start) > _MINIFIED_LINE * (start.count(b"\n") + 1)
    return bool(re.search(_MINIFIED_NAME, name)) or (is_dense and name.endswith(_MINIFIABLE))
