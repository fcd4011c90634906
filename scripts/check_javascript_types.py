"""Run tsc on the source's JavaScript, and report the errors of the files that Biome checks.

tsc checks every file that another imports. Those that biome.json leaves out have no types, so their errors
are dropped.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent


def main() -> int:
    patterns = json.loads((ROOT / "biome.json").read_bytes())["files"]["includes"]
    unchecked = tuple(f"{pattern[1:]}(" for pattern in patterns if pattern.startswith("!"))
    command = "node", "node_modules/typescript/bin/tsc", "--pretty", "false"
    tsc = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, encoding="utf-8")
    errors = re.findall(r"^\S.*\n(?: .*\n)*", tsc.stdout, re.MULTILINE)  # an error's details are indented
    kept = [error for error in errors if not error.startswith(unchecked)]
    sys.stdout.writelines(kept)
    return 1 if kept or (tsc.returncode and not errors) else 0


if __name__ == "__main__":
    sys.exit(main())
