"""`:After`: add text below a block."""

from functools import partial

from neovain.edits.verbs import before

VERB = before.VERB._replace(run=partial(before.add_beside, after=True))
