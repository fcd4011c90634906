"""What the extras in pyproject.toml install."""

import tomllib

from packaging.requirements import Requirement

from support.processes import CHECKOUT


def cuda_extra(**system):
    """Its versions by package, on this system or with these of its markers changed."""
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
    wanted = map(Requirement, project["optional-dependencies"]["cuda"])
    return {each.name: each.specifier for each in wanted if not each.marker or each.marker.evaluate(system)}
