"""The WebGPU driver, through `wgpu`. It runs in a GPU's own process: see `gpu/launches.py`."""

import os
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import wgpu
from wgpu.backends.wgpu_native.extras import set_instance_extras

from beggar.engine.sieves.gpu.launches import REPORT_HEADER, Adapter, Launch, Report
from beggar.game.cards import Deck

SHADER = Path(__file__).with_name("sieve.wgsl").read_text("utf-8")
SEEDS_PER_GROUP = 4096  # as in the shader
_COUNTS = "PLAIN", "JACKS", "QUEENS", "KINGS", "ACES"
_KEYS, _LAUNCH_WORDS, _WORD = 8, 12, 4
_BACKENDS = "Vulkan", "Metal", "D3D12"  # the best first: D3D12 is given an old and slow shader compiler
_NVIDIA = 0x10DE
_WIDTH, _SOFTWARE_WIDTH = 2**17, 2**12  # WebGPU does not tell; the first is that of a large GPU


def one_for_each_gpu(found: list[Any]) -> list[Any]:
    """A GPU is listed once for each way to drive it. Keep one way for each model, and all of its twins."""
    found = sorted(found, key=lambda adapter: _BACKENDS.index(adapter.info["backend_type"]))
    ways: dict[tuple[int, int], tuple[str, str]] = {}
    kept = []
    for adapter in found:
        info = adapter.info
        way = info["backend_type"], info["vendor"]  # wgpu gives the driver's name as the vendor
        if ways.setdefault((info["vendor_id"], info["device_id"]), way) == way:
            kept.append(adapter)
    return kept


@cache
def _adapters() -> list[Any]:
    set_instance_extras(backends=["Primary"])  # not OpenGL, which is slow to start and wants a display
    takes_software = os.environ.get("BEGGAR_SOFTWARE_GPU") == "1"
    found = wgpu.gpu.enumerate_adapters_sync()
    return one_for_each_gpu([each for each in found if takes_software or each.info["adapter_type"] != "CPU"])


def adapters() -> list[Adapter]:
    def described(info: Any) -> Adapter:
        is_software = info["adapter_type"] == "CPU"
        width = _SOFTWARE_WIDTH if is_software else _WIDTH
        return Adapter(info["device"], width, info["vendor_id"] == _NVIDIA, is_software)

    return [described(adapter.info) for adapter in _adapters()]


@cache
def _device(number: int) -> Any:
    return _adapters()[number].request_device_sync()


@cache
def pipeline(number: int, deck: Deck) -> Any:
    device = _device(number)
    module, constants = device.create_shader_module(code=SHADER), dict(zip(_COUNTS, deck.counts, strict=True))
    stage = {"module": module, "entry_point": "sieve", "constants": constants}
    return device.create_compute_pipeline(layout="auto", compute=stage)


@cache
def _bound_buffers(number: int, deck: Deck, room: int) -> tuple[Any, Any, Any]:
    """The shader's `launch` and `report`, and the group that binds them."""
    device, usage = _device(number), wgpu.BufferUsage
    launch = device.create_buffer(size=_LAUNCH_WORDS * _WORD, usage=usage.UNIFORM | usage.COPY_DST)
    report = device.create_buffer(
        size=(REPORT_HEADER + room) * _WORD, usage=usage.STORAGE | usage.COPY_SRC | usage.COPY_DST
    )
    entries = [{"binding": at, "resource": {"buffer": each}} for at, each in enumerate((launch, report))]
    layout = pipeline(number, deck).get_bind_group_layout(0)
    return launch, report, device.create_bind_group(layout=layout, entries=entries)


def play(number: int, deck: Deck, keys: tuple[int, ...], launches: list[Launch], room: int) -> list[Report]:
    device, usage = _device(number), wgpu.BufferUsage
    launch_buffer, report, group = _bound_buffers(number, deck, room)
    # A new buffer holds zeros, so a launch that never ran cannot show an earlier one's report.
    copies = device.create_buffer(size=report.size * len(launches), usage=usage.MAP_READ | usage.COPY_DST)
    words = np.zeros(_LAUNCH_WORDS, np.uint32)
    words[: len(keys)] = keys
    for place, launch in enumerate(launches):
        words[_KEYS : _KEYS + len(launch)] = launch
        device.queue.write_buffer(launch_buffer, 0, words)
        commands = device.create_command_encoder()
        commands.clear_buffer(report, 0, REPORT_HEADER * _WORD)
        computing = commands.begin_compute_pass()
        computing.set_pipeline(pipeline(number, deck))
        computing.set_bind_group(0, group)
        computing.dispatch_workgroups(-(-launch.seeds // SEEDS_PER_GROUP))
        computing.end()
        commands.copy_buffer_to_buffer(report, 0, copies, place * report.size, report.size)
        device.queue.submit([commands.finish()])
    copies.map_sync(wgpu.MapMode.READ)  # the system wakes it when the last launch ends
    rows = np.frombuffer(copies.read_mapped(), np.uint32).reshape(len(launches), -1)
    copies.unmap()
    copies.destroy()
    return [Report.of(row) for row in rows]
