"""The real client, altered to cheat: `python cheat.py HOW join URL ...`."""

import sys

from beggar_client.cli import main
from beggar_client.volunteer.held_unit import HeldUnit


def searching(share):
    return lambda result: {
        "candidates": tuple(game for game in result.candidates if game[0] < share * result.count)
    }


def hiding_the_longest(result):
    longest = max(result.candidates, key=lambda game: game[1], default=None)
    return {"candidates": tuple(game for game in result.candidates if game != longest)}


def with_a_false_loop(result):
    return {"relatives": tuple(each.model_copy(update={"deal": "J-/--"}) for each in result.relatives[:1])}


def with_an_unrelated_relative(result):
    """A true game, from the family of another seed."""
    first = result.relatives[:1]
    return {"relatives": tuple(each.model_copy(update={"offset": each.offset ^ 1}) for each in first)}


CHEATS = {
    "nothing": searching(0),
    "half": searching(0.5),
    "skip-15": searching(0.85),
    "hide": hiding_the_longest,
    "repeat": lambda result: {"candidates": result.candidates[:1] + result.candidates},
    "false-loop": with_a_false_loop,
    "unrelated": with_an_unrelated_relative,
}

if __name__ == "__main__":
    cheat, honest = CHEATS[sys.argv.pop(1)], HeldUnit.as_result
    HeldUnit.as_result = lambda work: honest(work).model_copy(update=cheat(honest(work)))
    main()
