"""The table of engines. Commands read it before numba loads, so a row only names its sieve's module."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, cast

if TYPE_CHECKING:
    from beggar.engine.sieves.interface import SieveModule
    from beggar.game.rules import Setup

AUTO, CPU, GPU = "auto", "cpu", "gpu"


class Engine(NamedTuple):
    """A sieve and the kind of device that it runs on. The general player counts whatever it passes."""

    name: str
    kind: str  # CPU or GPU
    module: str  # under `beggar.engine.sieves`

    @property
    def sieves(self) -> "SieveModule":
        """The module, which says whether it fits a setup, and opens it."""
        return cast("SieveModule", import_module(f"beggar.engine.sieves.{self.module}"))

    def is_for(self, device: str) -> bool:
        """Whether `--device` asks for it."""
        return device in (AUTO, self.kind, self.name)


GENERAL = Engine("general", CPU, "unsifted")
ENGINES = (  # a core's come fastest first; a GPU's are timed
    Engine("vector", CPU, "vector.sieve"),
    Engine("knockout", CPU, "knockout"),
    GENERAL,
    Engine("cuda", GPU, "cuda.gpus"),
    Engine("webgpu", GPU, "webgpu.gpus"),
)
DEVICES = AUTO, CPU, GPU, *(engine.name for engine in ENGINES if engine.kind == GPU)


def engines_for(device: str, kind: str) -> list[Engine]:
    return [engine for engine in ENGINES if engine.kind == kind and engine.is_for(device)]


def uses_cores(device: str) -> bool:
    return GENERAL.is_for(device)


def fits(setup: "Setup", device: str) -> bool:
    """Whether any engine that the device asks for plays this setup."""
    return any(engine.is_for(device) and engine.sieves.fits(setup) for engine in ENGINES)
