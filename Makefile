PYTHON ?= python3
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: lab demo test lint build benchmark pins

lab: .venv/.base
	$(BIN)/workbook lab $(ARGS)

demo: .venv/.base
	$(BIN)/workbook demo $(ARGS)

test: .venv/.dev
	$(BIN)/pytest -n 2 --dist loadscope $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

build: .venv/.base
	$(BIN)/workbook build $(ARGS)

benchmark: .venv/.benchmark
	$(BIN)/python -m benchmarks.grading
	$(BIN)/python -m benchmarks.search
	$(BIN)/python -m benchmarks.lessons

COMPILE := $(BIN)/uv pip compile pyproject.toml -q --universal --python-version 3.11 --no-header --no-annotate
pins: .venv/.dev
	$(COMPILE) -o requirements/base.txt
	$(COMPILE) -c requirements/base.txt --extra dev -o requirements/dev.txt
	$(COMPILE) -c requirements/dev.txt --extra dev --extra benchmark -o requirements/benchmark.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=/path/to/python")'
	$(PYTHON) -m venv .venv

.venv/.%: requirements/%.txt pyproject.toml | $(BIN)/python
	@echo "Installing the pinned packages into .venv (once; a minute or two)"
	$(BIN)/python -m pip install -q --disable-pip-version-check -r $< -e .
	@touch $@
