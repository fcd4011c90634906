"""What the client costs its owner: start-up, the screen, keys, quitting, CPU share and memory. POSIX only."""

import os
import re
import select
import sqlite3
import subprocess
import sys
import tempfile
import termios
import time
from contextlib import closing
from pathlib import Path
from statistics import median

import psutil

BEGGAR = [sys.executable, "-m", "beggar_client"]
ROUNDS = 5


class Solo:
    """`beggar solo` in a real pseudo-terminal."""

    def __init__(self, home: Path, *options: str) -> None:
        self._terminal, theirs = os.openpty()
        termios.tcsetwinsize(theirs, (40, 120))
        self.began = time.perf_counter()
        command = [*BEGGAR, "solo", "--home", str(home), "--name", "bench", "--run-on-battery", *options]
        self.process = psutil.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs)

    def read(self, seconds: float, until: bytes | None = None) -> float:
        """Return the time that it took."""
        began, output = time.perf_counter(), b""
        while (left := began + seconds - time.perf_counter()) > 0:
            if select.select([self._terminal], [], [], left)[0]:
                output += os.read(self._terminal, 65536)
            if until and re.search(until, output):
                return time.perf_counter() - began
        if until:
            raise SystemExit(f"no {until!r} within {seconds} s")
        return seconds

    def press(self, key: bytes, until: bytes) -> float:
        self.read(0.4)
        os.write(self._terminal, key)
        return self.read(5, until)

    def cores_used(self, seconds: float) -> tuple[float, float]:
        """By the whole process, and by its main thread, which does everything but search."""

        def times() -> tuple[float, float]:
            main = next(thread for thread in self.process.threads() if thread.id == self.process.pid)
            return sum(self.process.cpu_times()[:2]), main.user_time + main.system_time

        before, _, after = times(), self.read(seconds), times()
        return (after[0] - before[0]) / seconds, (after[1] - before[1]) / seconds

    def quit(self, key: bytes | None = None) -> float:
        began = time.perf_counter()
        if key:
            os.write(self._terminal, key)
        else:
            self.process.terminate()
        while self.process.poll() is None:
            self.read(0.01)
        return time.perf_counter() - began


def command_seconds(*arguments: str) -> float:
    began = time.perf_counter()
    subprocess.run([*BEGGAR, *arguments], check=True, capture_output=True)
    return time.perf_counter() - began


def searching_cores(home: Path, *options: str) -> float:
    """Processor time, as deals a second vary far more between runs than the screen costs."""
    solo = Solo(home, *options)
    solo.read(5)
    whole, main = solo.cores_used(10)
    solo.quit()
    return whole - main


def main(home: Path) -> None:
    command_seconds("solo", "--home", str(home), "--units", "4")
    for arguments in (["--help"], ["play", "---AJ--Q---------QAKQJJ-QK/-----A----KJ-K--------A---"]):
        print(f"beggar {arguments[0]}: {median(command_seconds(*arguments) for _ in range(ROUNDS)):.2f} s")

    starts, keys, quits, memory = [], [], [], 0
    for quit_key in (b"q", b"\x03") * 2:
        solo = Solo(home)
        while solo.cores_used(0.1)[0] < 0.9 * (psutil.cpu_count() or 1) or solo.process.num_threads() < 4:
            pass
        starts.append(time.perf_counter() - solo.began)
        solo.read(2)
        presses = ((b"2", b"Volunteers"), (b"4", b"CPU share"), (b"3", b"Faster"), (b"1", b"Events"))
        keys += [solo.press(*press) for press in (*presses * 2, (b"p", b"Paused"), (b"p", b"a second"))]
        memory = max(memory, solo.process.memory_info().rss)
        quits.append(solo.quit(quit_key))
    print(f"From start to every core searching: {median(starts):.1f} s, at worst {max(starts):.1f}")
    print(f"A key: {1000 * median(keys):.0f} ms, at worst {1000 * max(keys):.0f}")
    print(f"Quitting: {median(quits):.1f} s, at worst {max(quits):.1f}; memory {memory / 1e6:.0f} MB")

    ratios = [searching_cores(home) / searching_cores(home, "--headless") for _ in range(3)]
    print(f"Searching with the screen open: {median(ratios):.1%} of headless")
    for options, cores in ((["--cpu-share", "50"], psutil.cpu_count() or 1), (["--paused"], 1)):
        solo = Solo(home, *options)
        solo.read(6)
        print(f"{' '.join(options)}: {solo.cores_used(12)[0] / cores:.1%} of {cores} cores")
        solo.quit()
    with closing(sqlite3.connect(home / "coordinator" / "beggar.db")) as database:
        if database.execute("SELECT * FROM refusals").fetchall():
            raise SystemExit("results were refused")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
