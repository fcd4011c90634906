#!/usr/bin/env bash
# The README's two commands, in a fresh clone of the last commit, on each Python version that is named.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for version in "$@"; do
    echo "Python $version"
    micromamba create --quiet --yes --prefix "$scratch/python-$version" --channel conda-forge "python=$version"
    git clone --quiet "$checkout" "$scratch/$version"
    make=(make --directory "$scratch/$version" PYTHON="$scratch/python-$version/bin/python")
    "${make[@]}" run ARGS="--headless --run-on-battery --units 1 --home $scratch/home-$version"
    "${make[@]}" test
done
