"""`:Copy`: as `:Move`, but the block also stays where it is."""

from functools import partial

from neovain.edits.verbs import move

VERB = move.VERB._replace(run=partial(move.move, keeps_original=True))
