PYTHON ?= python3
FORMULA ?= api/examples/paper.cnf
GRAPHS ?= api/examples/solvable-graph.ncl api/examples/unsolvable-graph.ncl
BIN := .venv/bin
LAYERS := api benchmarks boards checker cli encoders gadgets genres reductions solvers support theorems
# The editable install links each file, so it is made again when a folder's listing changes.
LISTING := .venv/listing-$(firstword $(shell find $(LAYERS) -name __pycache__ -prune -o -type f -print | sort | cksum))
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --config-settings editable_mode=strict --editable

.PHONY: run test test-slow test-lean lint install
run: install
	$(BIN)/gadgetry verify "$(FORMULA)" --to all
	$(BIN)/gadgetry verify $(GRAPHS) --to all --engine bmc --certify

test: install .venv/extra-test
	$(BIN)/pytest --numprocesses auto -m "not slow"

test-slow: install .venv/extra-test
	$(BIN)/pytest --numprocesses auto -m "slow and not lean"

test-lean: install .venv/extra-test
	LEAN_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto -m lean

lint: install .venv/extra-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p gadgetry
	$(BIN)/mypy -p measurements
	$(BIN)/mypy examples/akari/akari.py examples/sentries/sentries.py
	$(BIN)/mypy examples/sokoban/sokoban.py
	$(BIN)/lint-imports

# Where Python may write no bytecode, each command that a test starts would compile the edited files.
install: $(LISTING)
	@$(BIN)/python -m compileall -q build

$(BIN)/python:
	$(PYTHON) -m venv .venv

$(LISTING): pyproject.toml | $(BIN)/python
	$(INSTALL) .
	rm -f .venv/listing-*
	touch $@

.venv/extra-%: pyproject.toml | $(LISTING)
	$(INSTALL) ".[$*]"
	touch $@
