"""The GPUs that WebGPU sees, for the table of engines. Without one, this starts no process."""

import os
import sys
from itertools import takewhile
from pathlib import Path

from beggar.engine.sieves.gpu import host
from beggar.engine.sieves.gpu.launches import Adapter
from beggar.engine.sieves.interface import NoDeviceError, Opener
from beggar.engine.sieves.vector import sieve as vector
from beggar.game.rules import Setup

DRIVER = "beggar.engine.sieves.webgpu.driver"
PLAYS, fits = vector.PLAYS, vector.fits  # its limits are the same: six bits for a place, and rings of 16
_LINUX_DEVICES = "dri/renderD*", "nvidia[0-9]*", "dxg", "mali[0-9]*"  # in /dev; dxg is WSL's


def _may_have_gpu() -> bool:
    if sys.platform != "linux" or os.environ.get("BEGGAR_SOFTWARE_GPU") == "1":
        return True
    return any(any(Path("/dev").glob(pattern)) for pattern in _LINUX_DEVICES)


def _hides_some(adapters: list[Adapter]) -> bool:
    """Whether CUDA_VISIBLE_DEVICES, as a scheduler sets it, keeps us from some of these GPUs.

    WebGPU numbers them differently, so then it cannot tell which.
    """
    if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) is None:
        return False
    named = takewhile(lambda name: name.strip().isdecimal() or name.startswith("GPU-"), visible.split(","))
    return len(list(named)) < sum(adapter.is_nvidia for adapter in adapters)


def openers(setup: Setup) -> list[Opener]:
    if not (adapters := host.adapters(DRIVER) if _may_have_gpu() else []):
        raise NoDeviceError("WebGPU sees no GPU, or no driver for one")
    hides_nvidia = _hides_some(adapters)
    numbers = [number for number, adapter in enumerate(adapters) if not (adapter.is_nvidia and hides_nvidia)]
    if not numbers:
        raise NoDeviceError("CUDA_VISIBLE_DEVICES hides a GPU, so WebGPU leaves NVIDIA's alone")
    return [host.opener(DRIVER, number, setup.deck) for number in numbers]
