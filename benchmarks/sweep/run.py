"""Sweep some files."""

import random
import sys

import yaml

from neovain.engine.outline import outline
from neovain.syntax.languages import language_of
from sweep import damage, data, reordering, text_verbs
from sweep.file import FileSweep
from sweep.tally import Tally

_TRIALS = (
    reordering.by_name,
    reordering.by_line,
    reordering.between_bodies,
    text_verbs.as_block,
    text_verbs.as_body,
    damage.with_an_error,
)


def source_files(root, pattern="**/*"):
    paths = [path for path in root.glob(pattern) if path.is_file()] if root.is_dir() else [root]
    return [path for path in paths if language_of(path.name, [])]


def sweep(paths, *, sample=None, seed=0):
    """`sample` is how many definitions to try; they come from few files, which is quicker."""
    tally, paths, chance = Tally(), sorted(paths), random.Random(seed)
    if sample:
        chance.shuffle(paths)
    for number, path in enumerate(paths, 1):
        if sys.stderr.isatty():
            print(f"\r\033[K{number}/{len(paths)} {path.name}", end="\r", file=sys.stderr)
        most = sys.maxsize
        if sample:
            most = min(sample - tally.counts["definitions"], sample // min(len(paths), 10) or 1)
        if most <= 0:
            break
        try:
            lines = path.read_text("utf-8-sig").removesuffix("\n").split("\n")
            if path.suffix in data.PARSERS:
                data.sweep_data(path, lines, tally, seed)
            else:
                _sweep_code(FileSweep(path, lines, tally, seed), most, chance)
        except (ValueError, SyntaxError, yaml.YAMLError) as error:
            print(f"skipped {path}: {error}".partition("\n")[0], file=sys.stderr)
    if sys.stderr.isatty():
        print("\033[K", end="", file=sys.stderr)
    return tally


def _sweep_code(file, most, chance):
    definitions = outline(file.path, depth=sys.maxsize)[0].definitions
    chosen = [each.name for each in chance.sample(definitions, min(len(definitions), most))]
    file.locate(definitions, chosen)
    for name in [each for each in file.spans if each in chosen]:
        for trial in _TRIALS:
            trial(file, name)
    if chosen:
        file.check_format()
