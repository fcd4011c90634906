"""Compile the sieve's SPIR-V with Mesa's driver for an AMD GPU that is not there. Mesa prints the assembly.

wgpu cannot open such a device, so this makes the few Vulkan calls itself. `gpu_instructions.py` runs it.
"""

import ctypes
import sys
from ctypes import byref, c_char_p, c_float, c_size_t, c_uint32, c_uint64, c_void_p, pointer
from pathlib import Path
from typing import Any

_VULKAN_1_2, _COMPUTE, _UNIFORM, _STORAGE = 1 << 22 | 2 << 12, 32, 6, 7
# The `sType` of each structure.
_APPLICATION, _INSTANCE, _QUEUE, _DEVICE, _MODULE, _STAGE = 0, 1, 2, 3, 16, 18
_PIPELINE, _PIPELINE_LAYOUT, _SET_LAYOUT = 29, 30, 32
_NULL = c_void_p()


def record(*values: Any) -> Any:
    """A C structure of these values. A plain number is 32 bits wide."""
    members = [c_uint32(value) if isinstance(value, int) else value for value in values]
    fields = [(f"field{place}", type(member)) for place, member in enumerate(members)]
    return type("Record", (ctypes.Structure,), {"_fields_": fields})(*members)


def compile_pipeline(spirv: bytes, entry_point: str) -> None:
    vulkan = ctypes.CDLL("libvulkan.so.1")

    def create(what: str, parents: list[Any], *info: Any) -> c_void_p:
        made = c_void_p()
        if status := getattr(vulkan, f"vkCreate{what}")(*parents, byref(record(*info)), None, byref(made)):
            sys.exit(f"vkCreate{what} gave {status}")
        return made

    application = record(_APPLICATION, _NULL, _NULL, 0, _NULL, 0, _VULKAN_1_2)
    instance = create("Instance", [], _INSTANCE, _NULL, 0, pointer(application), 0, _NULL, 0, _NULL)
    gpu = c_void_p()
    vulkan.vkEnumeratePhysicalDevices(instance, byref(c_uint32(1)), byref(gpu))
    queue = record(_QUEUE, _NULL, 0, 0, 1, pointer(c_float(1)))
    device = create("Device", [gpu], _DEVICE, _NULL, 0, 1, pointer(queue), 0, _NULL, 0, _NULL, _NULL)
    bindings = record(record(0, _UNIFORM, 1, _COMPUTE, _NULL), record(1, _STORAGE, 1, _COMPUTE, _NULL))
    group = create("DescriptorSetLayout", [device], _SET_LAYOUT, _NULL, 0, 2, pointer(bindings))
    constants = record(_COMPUTE, 0, 128)
    layout = create(
        "PipelineLayout", [device], _PIPELINE_LAYOUT, _NULL, 0, 1, pointer(group), 1, pointer(constants)
    )
    module = create("ShaderModule", [device], _MODULE, _NULL, 0, c_size_t(len(spirv)), c_char_p(spirv))
    stage = record(_STAGE, _NULL, 0, _COMPUTE, module, c_char_p(entry_point.encode()), _NULL)
    create("ComputePipelines", [device, c_uint64(0), 1], _PIPELINE, _NULL, 0, stage, layout, _NULL, 0)


if __name__ == "__main__":
    compile_pipeline(Path(sys.argv[1]).read_bytes(), sys.argv[2])
