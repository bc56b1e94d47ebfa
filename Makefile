PYTHON ?= python3
BIN := .venv/bin
UV := $(BIN)/uv

.PHONY: demo test lint install lock

demo: install
	$(BIN)/apiloom demo

test: install
	$(BIN)/pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# A strict editable install sees no new file until it is repeated, so this always runs.
install: .venv/dependencies
	$(UV) pip install --quiet --python $(BIN)/python --no-deps --reinstall -C editable_mode=strict --editable .

.venv/dependencies: requirements.txt | $(UV)
	$(UV) pip install --quiet --python $(BIN)/python --compile-bytecode --requirements requirements.txt
	touch $@

$(UV):
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv==0.14.0

# torch's GPU libraries are left out of the pins, so that UV_TORCH_BACKEND=cpu installs none of them.
lock: | $(UV)
	$(UV) pip compile --quiet pyproject.toml --all-extras --universal --python-version 3.11 --no-header --no-annotate \
		| grep -Ev '^(nvidia-|cuda-|triton)' > requirements.txt
