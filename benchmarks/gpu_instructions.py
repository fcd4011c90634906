"""The instructions that an RDNA2 GPU runs for each standard deal, counted with no GPU.

The shader goes through wgpu's compiler and through Chromium's, and then through Mesa's for AMD.
It needs Debian's chromium, gfxreconstruct, mesa-vulkan-drivers and spirv-tools.
"""

import argparse
import heapq
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import deque
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import sync_playwright

from beggar.engine.sieves.webgpu.driver import SEEDS_PER_GROUP, SHADER
from beggar.game.cards import DEBT, PLAIN, Deal
from beggar.game.rules import Setup
from beggar.game.seeds import deal_of

TARGET = 6000
_WAVE, _GROUPS, _STEPS_PER_PART = 32, 16, 24
_DRIVERS = Path("/usr/share/vulkan/icd.d")
_COMPILE_IN_WGPU = """
from beggar.engine.sieves.webgpu.driver import pipeline
from beggar.game.cards import STANDARD
pipeline(0, STANDARD)
"""
_COMPILE_IN_CHROMIUM = """async (code) => {
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    const module = device.createShaderModule({ code });
    await device.createComputePipelineAsync({ layout: "auto", compute: { module } });
}"""


class Compiled(NamedTuple):
    """What the main loop costs. A wave runs all of it if any of its threads does."""

    playing: int  # instructions in a round's steps
    the_rest: int  # dealing, mostly
    registers: int
    spills: int


def shader_constant(name: str) -> int:
    return int(re.findall(rf"const {name} = (\d+)u", SHADER)[0])


def run(*command: object, **variables: str) -> str:
    done = subprocess.run(list(map(str, command)), env=os.environ | variables, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout + done.stderr


def driver(name: str) -> str:
    return str(next(_DRIVERS.glob(f"{name}_icd*.json")))


def spirv_from_wgpu(scratch: Path) -> Path:
    capture, modules = scratch / "capture.gfxr", scratch / "modules"
    run(
        sys.executable,
        "-c",
        _COMPILE_IN_WGPU,
        BEGGAR_SOFTWARE_GPU="1",
        VK_ICD_FILENAMES=driver("lvp"),
        VK_INSTANCE_LAYERS="VK_LAYER_LUNARG_gfxreconstruct",
        GFXRECON_CAPTURE_FILE=str(capture),
        GFXRECON_CAPTURE_FILE_TIMESTAMP="false",
        GFXRECON_CAPTURE_FILE_FLUSH="true",
    )
    run("gfxrecon-extract", "--dir", modules, capture)
    return max(modules.iterdir(), key=lambda module: module.stat().st_size)  # wgpu has small ones of its own


def spirv_from_chromium(scratch: Path) -> Path:
    text, binary = scratch / "chromium.spvasm", scratch / "chromium.spv"
    with sync_playwright() as playwright:
        flags = ["--enable-unsafe-webgpu", "--enable-dawn-features=dump_shaders"]
        chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
        page = playwright.chromium.launch(executable_path=chromium, args=flags).new_page()
        page.goto(Path(__file__).parent.as_uri())  # a blank page is not given WebGPU
        with page.expect_console_message(lambda message: "OpEntryPoint" in message.text) as dumped:
            page.evaluate(_COMPILE_IN_CHROMIUM, SHADER)
        text.write_text(dumped.value.text[dumped.value.text.index("; SPIR-V") :])
    run("spirv-as", "--target-env", "vulkan1.2", text, "-o", binary)
    return binary


def assembly_of(spirv: Path) -> str:
    return run(
        sys.executable,
        Path(__file__).with_name("radv.py"),
        spirv,
        re.findall(r'OpEntryPoint GLCompute \S+ "(\w+)"', run("spirv-dis", spirv))[0],
        VK_ICD_FILENAMES=driver("radeon"),
        RADV_FORCE_FAMILY="navi21",
        RADV_PERFTEST="cswave32",
        RADV_DEBUG="shaders,shaderstats,nocache",
    )


def compiled(assembly: str) -> Compiled:
    """The longest loop is the main one. The one within it, unless it was unrolled, is run ROUND times."""
    labels, loops, place = {}, set(), 0
    for line in assembly.partition("disasm:")[2].splitlines():
        if label := re.match(r"(BB\d+):", line):
            labels[label[1]] = place
        elif re.match(r"\s+[a-z]+_\w+.*;", line):
            place += 1
            if (jump := re.search(r"branch\w* (BB\d+)", line)) and jump[1] in labels:
                loops.add((labels[jump[1]], place))
    lengths = {first: end - first for first, end in sorted(loops)}
    main, part = sorted(lengths.values(), reverse=True)[:2]

    def stat(name: str) -> int:
        return int(re.findall(rf"(?m)^{name}: (\d+)", assembly)[0])

    spills = stat("Spilled SGPRs") + stat("Spilled VGPRs") + stat("Scratch size")
    return Compiled(part * shader_constant("ROUND"), main - part, stat("VGPRs"), spills)


def steps_until_decided(deal: Deal) -> int:
    """The court cards laid before a player with none has to pay."""
    hands, pile, turn, debt, steps = [deque(hand) for hand in deal], [], 0, 0, 0
    if any(set(hand) == {PLAIN} for hand in deal):
        return 0
    while True:
        pile.append(card := hands[turn].popleft())
        if card != PLAIN:
            turn, debt, steps = 1 - turn, DEBT[card], steps + 1
            if set(hands[turn]) <= {PLAIN}:
                return steps
        elif debt > 1:
            debt -= 1
        else:
            turn = 1 - turn
            if debt:
                hands[turn].extend(pile)
                pile, debt = [], 0
        if not hands[turn]:
            return steps


def rounds_per_deal(steps: list[int], steps_per_round: int) -> float:
    """Counted for every thread of a wave for as long as any of them plays, to a workgroup's last game."""
    rounds = 0
    for first in range(0, len(steps), SEEDS_PER_GROUP):
        threads = [(0, thread) for thread in range(shader_constant("THREADS"))]  # by when each is free
        for length in steps[first : first + SEEDS_PER_GROUP]:
            free_at, thread = threads[0]
            heapq.heapreplace(threads, (free_at + max(1, -(-length // steps_per_round)), thread))
        wave_ends = {thread // _WAVE: free_at for free_at, thread in sorted(threads)}
        rounds += _WAVE * sum(wave_ends.values())
    return rounds / len(steps)


def main(scratch: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--assembly", type=Path, metavar="FOLDER", help="keep the assembly there")
    kept = parser.parse_args().assembly
    steps = [steps_until_decided(deal_of(Setup(), seed)) for seed in range(_GROUPS * SEEDS_PER_GROUP)]
    steps_per_round = shader_constant("ROUND") * _STEPS_PER_PART
    rounds = rounds_per_deal(steps, steps_per_round)
    mean = sum(steps) / len(steps)
    print(f"A deal needs {mean:.1f} steps, and takes {rounds:.2f} rounds of {steps_per_round}.")
    print("Compiler   A step  Dealing  A deal  Registers  Spills")
    is_met = True
    for name, spirv in ("wgpu", spirv_from_wgpu), ("Chromium", spirv_from_chromium):
        assembly = assembly_of(spirv(scratch))
        if kept:
            (kept / f"{name}.s").write_text(assembly)
        playing, the_rest, registers, spills = compiled(assembly)
        deal = rounds * (playing + the_rest)
        print(f"{name:9}{playing / steps_per_round:8.1f}{the_rest:9}{deal:8,.0f}{registers:11}{spills:8}")
        is_met &= deal <= TARGET and not spills
    sys.exit(0 if is_met else f"The target is {TARGET:,} a deal, with no spills.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
