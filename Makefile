# Each target sets up what it needs in .venv. Only Python 3.11+ and make are assumed.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test slow lint bench

demo: .venv/installed-core
	@mkdir -p build/demo
	cd build/demo && ../../$(BIN)/exactretarget example pacman > pacman.toml
	cd build/demo && ../../$(BIN)/exactretarget certify pacman.toml
	cd build/demo && ../../$(BIN)/exactretarget check pacman.cert.json --json
	cd build/demo && ../../$(BIN)/exactretarget orbit pacman.toml --at=10,5,0

# Where Python writes no bytecode, each process that a test starts would compile the package again.
test: .venv/installed-test
	$(BIN)/python -m compileall -q exactretarget
	$(BIN)/python -m pytest -q -n auto -m "not slow"

slow: .venv/installed-test
	$(BIN)/python -m compileall -q exactretarget
	$(BIN)/python -m pytest -q -n auto -m slow

lint: .venv/installed-test .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/installed-test
	$(BIN)/python tests/benchmarks/bench.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".$(if $(filter core,$*),,[$*])"
	@touch $@
