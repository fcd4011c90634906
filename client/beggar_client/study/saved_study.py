"""A study's counts on disk, so that a long one can be stopped and resumed."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from beggar.engine.exact.study import Study
from beggar.errors import InputError
from beggar.files import write_whole
from beggar_client.study.summary import Summary


def _subject(study: Study) -> dict[str, Any]:
    setup, seed = study.setup, None if study.games is None else str(study.seed)
    game = {"rules": setup.rules, "players": setup.players, "deck": setup.deck.name, "seed": seed}
    return game | {"games": str(study.size), "limit": study.limit, "coin_flip": study.coin_flip}


def save(summary: Summary, file: Path) -> None:
    counts = {name: numbers.tolist() for name, numbers in summary.counts.items()}
    write_whole(file, json.dumps({"format": 1, "study": _subject(summary.study), "counts": counts}).encode())


def resume(study: Study, file: Path, takes_its_seed: bool) -> Summary:
    """What the file holds of this study. A file that holds anything else is refused, not overwritten."""
    if not (file.exists() and file.stat().st_size):
        return Summary(study)
    try:
        saved = json.loads(file.read_bytes())
        summary = Summary(replace(study, seed=int(saved["study"]["seed"] or 0)) if takes_its_seed else study)
        summary.add({name: np.array(saved["counts"][name], np.int64).ravel() for name in summary.counts})
        ours, theirs = _subject(summary.study), dict(saved["study"])
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        raise InputError(f"{file} holds no saved study: name another file") from None
    if differing := [name for name in ours if ours[name] != theirs.get(name)]:
        raise InputError(f"{file} holds another study, which differs in {differing[0]}: name another file")
    return summary
