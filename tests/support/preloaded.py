"""Importing this loads the commands and their kernels, and compiles any that are not in the cache."""

import gc

import beggar_client.cli
import beggar_client.commands.session  # noqa: F401
import beggar_coordinator.cli
import beggar_coordinator.web.server  # noqa: F401
from beggar.engine.exact import replayer
from beggar.engine.search.choosing import best_searcher
from beggar.game.rules import Setup
from beggar.game.seeds import deal_of
from beggar.work.random_deals.checking import prove_replayer

best_searcher(Setup())
prove_replayer()
replayer.cards_if_related(Setup(), 0, [0], [deal_of(Setup(), 0)])
gc.freeze()
