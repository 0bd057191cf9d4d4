"""Draw a frame as a terminal would, in a font that ships with the package."""

import io
import shlex
import subprocess
import sys
from functools import cache, lru_cache
from importlib.resources import files

from neovain.screen.connection import ScreenError
from neovain.screen.grid import Frame, Position

try:
    from PIL import Image, ImageDraw, ImageFont
except ModuleNotFoundError:
    _join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    _command = _join([sys.executable, "-m", "pip", "install", "pillow"])
    raise ScreenError("no_pillow", f"screenshots need Pillow; run: {_command}") from None

# At this size the font's box-drawing characters fill a cell exactly, so borders join up.
_FONT_SIZE, _WIDTH, _HEIGHT, _BASELINE = 15, 9, 18, 14
_SLANT = 0.2
_UNDERLINES = {"underline", "undercurl", "underdouble", "underdotted", "underdashed"}


def png(frame: Frame) -> bytes:
    """Draw `frame`, and return the picture as a PNG file's bytes."""
    size = max(map(len, frame.cells), default=1) * _WIDTH, max(len(frame.cells), 1) * _HEIGHT
    image = Image.new("RGB", size, _rgb(frame.colors[1]))
    for row, cells in enumerate(frame.cells):
        for col, cell in enumerate(cells):
            if cell.text:
                is_wide = col + 1 < len(cells) and not cells[col + 1].text
                _draw_cell(image, frame, Position(row, col), 2 * _WIDTH if is_wide else _WIDTH)
    data = io.BytesIO()
    image.save(data, "PNG")
    return data.getvalue()


def _draw_cell(image: Image.Image, frame: Frame, at: Position, width: int) -> None:
    text, (style, _) = frame.cells[at.row][at.col]
    cursor = frame.mode.cursor_shape if at == frame.cursor else None
    ink = _rgb(style.get("foreground", frame.colors[0]))
    paper = _rgb(style.get("background", frame.colors[1]))
    if ("reverse" in style) != (cursor == "block"):
        ink, paper = paper, ink
    left, top = at.col * _WIDTH, at.row * _HEIGHT
    right, bottom = left + width, top + _HEIGHT

    image.paste(paper, (left, top, right, bottom))
    if text != " ":
        image.paste(ink, (left, top), _glyph(text, width, "bold" in style, "italic" in style))
    if not _UNDERLINES.isdisjoint(style):
        color = _rgb(style["special"]) if "special" in style else ink
        image.paste(color, (left, bottom - 2, right, bottom - 1))
    if "strikethrough" in style:
        image.paste(ink, (left, top + _HEIGHT // 2, right, top + _HEIGHT // 2 + 1))
    if cursor == "vertical":
        image.paste(ink, (left, top, left + 2, bottom))
    elif cursor == "horizontal":
        image.paste(ink, (left, bottom - 3, right, bottom))


@lru_cache(maxsize=4096)
def _glyph(text: str, width: int, is_bold: bool, is_italic: bool) -> Image.Image:
    """A mask. Bold and italic are derived, which saves shipping three more fonts."""
    mask = Image.new("L", (width, _HEIGHT))
    left = (width - _WIDTH) // 2
    ImageDraw.Draw(mask).text((left, _BASELINE), text, 255, _font(), anchor="ls")
    if is_bold:
        ImageDraw.Draw(mask).text((left + 1, _BASELINE), text, 255, _font(), anchor="ls")
    if is_italic:
        shear = (1, _SLANT, -_SLANT * _HEIGHT / 2, 0, 1, 0)
        return mask.transform(mask.size, Image.Transform.AFFINE, shear, Image.Resampling.BILINEAR)
    return mask


@cache
def _font() -> ImageFont.FreeTypeFont:
    data = files("neovain.screen").joinpath("font/DejaVuSansMono.ttf").read_bytes()
    return ImageFont.truetype(io.BytesIO(data), _FONT_SIZE)


def _rgb(color: int) -> tuple[int, int, int]:
    return color >> 16 & 255, color >> 8 & 255, color & 255
