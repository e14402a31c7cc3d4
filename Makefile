PYTHON ?= python3
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: lab demo test oldest lint build book benchmark pins

# JupyterLab need not wait until every package is compiled.
lab: MEANWHILE := >/dev/null 2>&1 &
lab: .venv/.base
	$(BIN)/workbook lab $(ARGS)

demo: .venv/.base
	$(BIN)/workbook demo $(ARGS)

test: .venv/.dev
	$(BIN)/pytest -n 2 --dist loadscope --no-loadscope-reorder $(ARGS)

oldest: .venv/.dev .venv/oldest/.ready
	$(BIN)/pytest -n 2 tests/on_oldest_packages.py $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

build: .venv/.base
	$(BIN)/workbook build $(ARGS)

book: .venv/.book
	$(BIN)/workbook book $(ARGS)

benchmark: .venv/.benchmark
	$(BIN)/python -m benchmarks.grading
	$(BIN)/python -m benchmarks.search
	$(BIN)/python -m benchmarks.lessons
	$(BIN)/python -m benchmarks.marking

COMPILE = $(UV) pip compile -q --universal --python-version 3.11 --no-header --no-annotate
pins: .venv/.dev
	$(COMPILE) pyproject.toml -o requirements/base.txt
	$(COMPILE) pyproject.toml -c requirements/base.txt --extra dev -o requirements/dev.txt
	$(COMPILE) pyproject.toml -c requirements/dev.txt --extra dev --extra benchmark -o requirements/benchmark.txt
	$(COMPILE) pyproject.toml -c requirements/dev.txt --extra book -o requirements/book.txt
	$(COMPILE) requirements/oldest.in -o requirements/oldest.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=/path/to/python")'
	$(PYTHON) -m venv .venv

# uv installs several times as fast as pip, but reads none of pip's settings. So it is given pip's
# index, and pip takes over where a network needs more than that.
INDEX = $(or $(PIP_INDEX_URL),$(shell $(BIN)/python -m pip config get global.index-url 2>/dev/null))
UV = $(if $(INDEX),UV_DEFAULT_INDEX='$(INDEX)') $(BIN)/uv
PIP := $(BIN)/python -m pip --disable-pip-version-check
install = $(UV) pip install -q --python $(1) $(2) || $(PIP) --python $(1) install -q --no-compile $(2)

$(BIN)/uv: | $(BIN)/python
	$(PIP) install -q uv -c requirements/dev.txt

.venv/.%: requirements/%.txt pyproject.toml | $(BIN)/uv
	@echo "Installing the pinned packages into .venv (once)"
	@$(call install,$(BIN)/python,-r $< -e .)
	@(nice $(BIN)/python -m compileall -qq -j 0 -x 'site-packages/.*/tests/' helpers workbook .venv/lib || :) $(MEANWHILE)
	@touch $@

.venv/oldest/.ready: requirements/oldest.txt | $(BIN)/uv
	$(PYTHON) -m venv --clear --without-pip $(@D)
	@$(call install,$(@D)/bin/python,-r $<)
	@touch $@
