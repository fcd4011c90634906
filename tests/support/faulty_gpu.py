"""The WebGPU driver, for a GPU's own process, with faults that a test can bring on."""

import os
import threading
import time

import psutil
import wgpu

from beggar.engine.sieves.webgpu import driver

_SHADER_FAULTS = {
    "skips deals": ("offset >= end", "offset + 1u >= end"),
    "skips deals but counts them": ("deal(launch.first_seed + offset)", "deal(offset)"),
    "invents seeds": ("note_passed(offset)", "note_passed(offset + launch.count)"),
    "does not compile": ("fn deal(", "fn deals("),
}
_fault = None


def bring_on(fault):
    global _fault
    _fault = fault
    if fault in _SHADER_FAULTS:
        assert _SHADER_FAULTS[fault][0] in driver.SHADER
        driver.SHADER = driver.SHADER.replace(*_SHADER_FAULTS[fault])
        driver.pipeline.cache_clear()
        driver._bound_buffers.cache_clear()
    elif fault == "is lost":
        driver._device(0).destroy()


def processor_seconds():
    """Of the whole process, and of Python's threads."""
    ours = {thread.native_id for thread in threading.enumerate()}
    threads = [each for each in psutil.Process().threads() if each.id in ours]
    return time.process_time(), sum(each.user_time + each.system_time for each in threads)


def adapters():
    """`GPU_NAMES` lists it under other names, as that many GPUs made by NVIDIA."""
    (adapter, *_), names = driver.adapters(), os.environ.get("GPU_NAMES")
    return [adapter._replace(name=name, is_nvidia=True) for name in names.split(",")] if names else [adapter]


def play(_number, *arguments):
    if _fault == "hangs":
        threading.Event().wait()
    elif _fault == "is slow":
        time.sleep(1)
    elif _fault == "aborts":  # wgpu answers a submission that is not valid by aborting
        device = driver._device(0)
        buffer = device.create_buffer(size=4, usage=wgpu.BufferUsage.COPY_DST)
        commands = device.create_command_encoder()
        commands.clear_buffer(buffer)
        finished = commands.finish()
        buffer.destroy()
        device.queue.submit([finished])
    return driver.play(0, *arguments)
