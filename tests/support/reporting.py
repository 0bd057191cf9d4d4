"""The report on some revisions, as the engine puts it together."""

from neovain.report import render
from neovain.report.comparison import Comparison


def describe(revisions, mode="auto", context=2, diagnostics=(), **options):
    comparison = Comparison(revisions, is_exact=mode == "full", **options)
    return render(comparison, [*diagnostics, *comparison.diagnostics()], mode, context)
