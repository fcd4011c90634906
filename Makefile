PYTHON ?= python3
BIN := .venv/bin
PARALLEL := -n 4 --dist worksteal
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --editable

# uv leaves each module to be compiled when it is first imported, so Python must be allowed to keep that.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint lint-js bench kernels test-lowest test-firefox test-pythons test-next-year test-windows test-arm

run: .venv/installed
	$(BIN)/beggar solo $(ARGS)

test: kernels
	$(BIN)/pytest $(PARALLEL) $(ARGS)

# Compiled once, or each worker of the tests would compile them all.
kernels: .venv/installed-dev
	$(BIN)/python tests/support/precompile.py

# The tests again, with each library at the lowest version that pyproject.toml allows.
LOWEST := .venv/lowest
test-lowest: | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --seed --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip compile --quiet --python $(LOWEST) --resolution lowest-direct --extra broker --extra cluster --extra notify \
		--output-file $(LOWEST)/versions.txt pyproject.toml
	$(BIN)/uv pip install --quiet --python $(LOWEST) --constraints $(LOWEST)/versions.txt --editable '.[dev]'
	$(LOWEST)/bin/python tests/support/precompile.py
	$(LOWEST)/bin/pytest $(or $(ARGS),$(PARALLEL))

# `make run` and `make test` in a fresh clone, on each of these. It needs micromamba.
PYTHONS ?= 3.11 3.13 3.15
test-pythons:
	scripts/test_pythons.sh $(PYTHONS)

# The tests with the clock a year ahead. It needs Linux and a C compiler.
test-next-year: kernels
	$(CC) -shared -fPIC -o .venv/next_year.so scripts/next_year.c
	LD_PRELOAD=$(CURDIR)/.venv/next_year.so $(BIN)/pytest $(PARALLEL) $(ARGS)

# The site and a tab's search, in the Firefox that is installed. Name another program in FIREFOX.
test-firefox: .venv/installed-dev
	$(BIN)/uv pip install --quiet --python $(BIN)/python 'marionette-driver>=3.7'
	$(BIN)/pytest tests/coordinator/web/in_firefox.py $(ARGS)

# A client under Wine, or under qemu. See docs/platforms.md.
test-windows test-arm: test-%: .venv/installed
	scripts/test_platform.sh $*

lint: .venv/installed-dev lint-js
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The files that biome.json lists with a "!" were written before these checks, and get neither.
lint-js: node_modules/.installed
	node_modules/.bin/biome ci --error-on-warnings
	$(PYTHON) scripts/check_javascript_types.py

bench: .venv/installed
	$(BIN)/python benchmarks/speed.py $(ARGS)

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Beggar needs Python 3.11 or later: name one with make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check uv

.venv/installed: pyproject.toml | $(BIN)/uv
	@echo "Installing Beggar and its libraries into .venv ..."
	$(INSTALL) .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/uv
	$(INSTALL) '.[dev]'
	@touch $@ .venv/installed

node_modules/.installed: package.json
	@command -v npm >/dev/null || { echo "Checking the JavaScript needs Node.js 18 or later, with npm."; exit 1; }
	npm install --no-package-lock --no-audit --no-fund --ignore-scripts --loglevel error
	@touch $@
