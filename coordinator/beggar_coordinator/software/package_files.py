"""Which files belong to the three packages. Nothing else in their folders may be published."""

import re
from functools import cache
from pathlib import Path

import beggar

_PACKAGES = "beggar", "beggar_client", "beggar_coordinator"
_LITTER = re.compile(r"(^|/)(\.|__pycache__/)|(~|\.pyc|\.orig|\.rej|\.bak)$")  # of Python, editors and git


@cache
def package_files() -> dict[str, Path]:
    """By their names in a wheel. A checkout's are those that a build would take, so none that it ignores."""
    top = Path(beggar.__file__).parents[1]
    if top.name == "shared" and (top.parent / "pyproject.toml").exists():
        from hatchling.builders.wheel import WheelBuilder

        included = WheelBuilder(str(top.parent)).recurse_included_files()
        files = {Path(file.distribution_path).as_posix(): Path(file.path) for file in included}
    else:
        paths = (path for package in _PACKAGES for path in (top / package).rglob("*") if path.is_file())
        files = {path.relative_to(top).as_posix(): path for path in paths}
    return {name: files[name] for name in sorted(files) if not _LITTER.search(name)}
