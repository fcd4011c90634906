#!/usr/bin/env bash
# Run the wheel on an emulated platform: `windows` under Wine, or `arm` under qemu. Its client must earn credit
# from a native coordinator, and its engine must give the known answers. The host is x86-64 Debian or Ubuntu.
set -euo pipefail
cd "$(dirname "$0")/.."
platform=$1
bin=$PWD/.venv/bin
folder=$PWD/.venv/$platform # the emulated Python, which is kept for the next run
longest=${LONGEST:-1800} # seconds for each emulated command, so that a hang is a failure

agreement=tests/shared/engine/test_agreement.py
tests=(
    tests/shared/game/test_seeds.py
    tests/shared/engine/search/test_selftest.py
    "$agreement::test_standard_deals_at_every_lane_width"
    "$agreement::test_knockout_through_many_refills"
    "$agreement::test_the_general_engine_on_published_deals"
    "$agreement::test_a_search_proves_loops_and_carries_on"
    tests/shared/engine/families/test_family.py::test_mann_and_wu_lead_to_anderson
)

need() {
    command -v "$1" >/dev/null || { echo "This needs $1: see docs/platforms.md." >&2 && exit 1; }
}

# Arguments: the platform as uv names it, and the folder of the emulated Python's packages.
install_wheel() {
    rm -rf "$folder/wheel"
    "$bin/uv" build --quiet --wheel --out-dir "$folder/wheel"
    "$bin/uv" pip install --quiet --python-platform "$1" --python-version 3.11 --only-binary :all: --target "$2" \
        --reinstall-package beggar-at-home "$folder"/wheel/*.whl hypothesis pytest pytest-asyncio
}

set_up_arm() {
    if [[ ! -e $folder/ready ]]; then
        (cd "$folder" && apt-get download -qq qemu-user-static libc6-arm64-cross)
        for package in "$folder"/*.deb; do dpkg -x "$package" "$folder/system"; done
        micromamba create -qy -p "$folder/python" --platform linux-aarch64 -c conda-forge python=3.11 libstdcxx
    fi
    install_wheel aarch64-manylinux_2_28 "$folder/python/lib/python3.11/site-packages"
    emulated_python() {
        timeout "$longest" "$folder/system/usr/bin/qemu-aarch64-static" -cpu cortex-a72 -L "$folder/system/usr/aarch64-linux-gnu" \
            -E LD_LIBRARY_PATH="$folder/python/lib" "$folder/python/bin/python3.11" "$@"
    }
}

set_up_windows() {
    need wine
    export WINEPREFIX=$folder/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
    if [[ ! -e $folder/ready ]]; then
        micromamba create -qy -p "$folder/python" --platform win-64 -c conda-forge python=3.11
        rm -rf "$folder/python/lib" # Wine would take it for Lib
        # Wine 8 lacks a function that cryptography imports.
        printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$folder/prng.def"
        ld -m i386pep --shared -e 0 -o "$folder/python/bcryptprimitives.dll" "$folder/prng.def"
        wine winecfg -v win10
        wine reg add 'HKCU\Software\Wine\Drivers' /v Graphics /d null /f # windows then need no display
        wineserver --wait
    fi
    install_wheel x86_64-pc-windows-msvc "$folder/python/Lib/site-packages"
    export WINEDLLOVERRIDES="$WINEDLLOVERRIDES;ucrtbase=n,b" WINEPATH="Z:$folder/python;Z:$folder/python/Library/bin"
    emulated_python() {
        timeout "$longest" wine "$folder/python/python.exe" "$@" </dev/null 2>&1 | cat # under Wine, Python starts only with pipes
    }
    tests+=(tests/shared/test_files.py tests/system/test_windows.py)
}

need micromamba
mkdir -p "$folder"
"set_up_$platform"
touch "$folder/ready"
export BEGGAR_CACHE=$folder/cache

homes=$(mktemp -d)
"$bin/beggar-coordinator" serve --home "$homes/coordinator" --port 0 --unit-seconds 2 >"$homes/log" 2>&1 &
coordinator=$!
trap 'kill "$coordinator"; wait; rm -rf "$homes"' EXIT
until url=$(grep -oPm1 "beggar join '\K[^']+" "$homes/log"); do
    kill -0 "$coordinator" || { cat "$homes/log" && exit 1; }
    sleep 1
done
emulated_python -m beggar_client join "$url" --home "$homes/client" --units 1 --headless --run-on-battery
"$bin/beggar-coordinator" status --home "$homes/coordinator" --json | "$bin/python" -c '
import json, sys
status = json.load(sys.stdin)
print("The coordinator credited", status["units_credited"], "units, and refused", len(status["refusals"]))
sys.exit(status["units_credited"] < 1 or bool(status["refusals"]))'

emulated_python -m pytest -q -p no:cacheprovider "${tests[@]}"
