# Each target first makes the virtual environment, and gets a browser if it needs one.

BIN := .venv/bin
INSTALLED := .venv/installed

# BrowserGym's Playwright does not build on Python 3.13. `make PYTHON=...` names an interpreter.
FITS := import sys, ensurepip; assert (3, 11) <= sys.version_info[:2] <= (3, 12)
PYTHON ?= $(shell for p in python3 python3.12 python3.11; do $$p -c '$(FITS)' 2>/dev/null && echo $$p && break; done)

# Each extra is tested in an environment of its own, as their requirements conflict.
EXTRAS := $(notdir $(wildcard tests/extras/[a-z]*))

.PRECIOUS: .venvs/%/installed
.PHONY: demo test test-extras lint bench docs browser

demo: browser
	$(BIN)/compbench run --agent oracle --suite smoke --out runs/demo-$$(date +%Y%m%d-%H%M%S)

test: browser
	$(BIN)/pytest --numprocesses auto --maxprocesses 4

test-extras: $(EXTRAS:%=test-extra-%)

test-extra-%: .venvs/%/installed browser
	.venvs/$*/bin/pytest tests/extras/$*

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: browser
	$(BIN)/python -m benchmarks

docs: $(INSTALLED)
	$(BIN)/python docs/gallery.py

browser: $(INSTALLED)
	$(BIN)/compbench install-browser

$(INSTALLED): pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[dev]'
	touch $@

.venvs/%/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/python -m venv .venvs/$*
	.venvs/$*/bin/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[$*,test]'
	touch $@

# Without a fitting interpreter, uv fetches one.
$(BIN)/pip:
	$(if $(PYTHON),$(PYTHON) -m venv .venv,\
	  { command -v uv || python3 -m pip install --quiet --target build/uv uv; } && \
	  PATH="$$PATH:build/uv/bin" uv venv --seed --python 3.12 .venv)
