"""Where compiled code is kept. This does not import numba, so a client can look here before it loads that."""

import ast
import hashlib
import os
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

_ROOT = Path(__file__).parents[3]  # the folder that holds the library


@cache
def _imported_by(source: Path, root: Path) -> set[Path]:
    """The files under `root` that a file imports."""
    names = []
    for node in ast.walk(ast.parse(source.read_bytes())):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [f"{node.module}", *(f"{node.module}.{alias.name}" for alias in node.names)]
    paths = (root.joinpath(*name.split(".")) for name in names if name.startswith("beggar."))
    files = (file for path in paths for file in (path.with_suffix(".py"), path / "__init__.py"))
    return set(filter(Path.is_file, files))


def source_digest(source: Path, root: Path = _ROOT) -> str:
    """A name for the text of a file and of all that it imports from the library, however indirectly."""
    sources = [source]
    for known in sources:
        sources += sorted(_imported_by(known, root).difference(sources))
    return hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:16]


@cache
def cache_folder(source: Path) -> Path:
    """numba misses edits to the other files that a kernel draws on, so their text names the folder."""
    caches = Path(os.environ.get("BEGGAR_CACHE") or user_cache_path("beggar", appauthor=False))
    return caches / source_digest(source)


def can_write(folder: Path) -> bool:
    """Make the folder, if need be."""
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return os.access(folder, os.W_OK)
