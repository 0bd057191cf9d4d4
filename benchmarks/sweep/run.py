"""Sweep some files."""

import random
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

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
    tally, paths = Tally(), sorted(paths)
    if not sample:
        with ProcessPoolExecutor() as pool:
            for each in pool.map(partial(sweep_file, seed=seed), paths):
                tally.add(each)
        return tally
    random.Random(seed).shuffle(paths)
    for path in paths:
        most = min(sample - tally.counts["definitions"], sample // min(len(paths), 10) or 1)
        if most > 0:
            tally.add(sweep_file(path, seed=seed, most=most))
    return tally


def sweep_file(path, *, seed, most=sys.maxsize):
    tally = Tally()
    try:
        lines = path.read_text("utf-8-sig").removesuffix("\n").split("\n")
        if path.suffix in data.PARSERS:
            data.sweep_data(path, lines, tally, seed)
        else:
            _sweep_code(FileSweep(path, lines, tally, seed), most)
    except (ValueError, SyntaxError, yaml.YAMLError) as error:
        print(f"skipped {path}: {error}".partition("\n")[0], file=sys.stderr)
    return tally


def _sweep_code(file, most):
    definitions = outline(file.path, depth=sys.maxsize)[0].definitions
    names = [each.name for each in definitions]
    chosen = file.chance().sample(names, min(len(names), most))
    file.locate(definitions, chosen)
    for name in [each for each in file.spans if each in chosen]:
        for trial in _TRIALS:
            trial(file, name)
    if chosen:
        file.check_format()
