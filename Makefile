# Each target first makes the virtual environment, and gets a browser if it needs one.

BIN := .venv/bin
INSTALLED := .venv/installed

# BrowserGym's Playwright does not build on Python 3.13. `make PYTHON=...` names an interpreter.
FITS := import sys, ensurepip; assert (3, 11) <= sys.version_info[:2] <= (3, 12)
first-python = $(shell for p in $(2); do $$p -c '$(1)' 2>/dev/null && echo $$p && break; done)
PYTHON ?= $(call first-python,$(FITS),python3 python3.12 python3.11)

# AgentLab needs 3.12. pyenv's shim runs only a selected version, so look at those that it has installed.
IS_312 := import sys, ensurepip; assert sys.version_info[:2] == (3, 12)
PYENV_312 = $(wildcard $(or $(PYENV_ROOT),$(HOME)/.pyenv)/versions/3.12*/bin/python)
PYTHON_312 ?= $(call first-python,$(IS_312),$(BIN)/python python3.12 $(PYENV_312))

# Each extra is tested in an environment of its own, as their requirements conflict.
EXTRAS := $(notdir $(wildcard tests/extras/[a-z]*))

.PRECIOUS: .venvs/%/installed
.PHONY: demo test test-extras lint bench docs browser

demo: browser
	$(BIN)/compbench run --agent oracle --suite smoke --out runs/demo-$$(date +%Y%m%d-%H%M%S)

# Three processes keep two cores busy, as tests wait for the browser.
test: browser
	$(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder

# Editable installs of one checkout cannot run side by side, but the tests can.
test-extras: $(EXTRAS:%=.venvs/%/installed)
	$(MAKE) --jobs 2 --keep-going --output-sync $(EXTRAS:%=test-extra-%)

test-extra-%: .venvs/%/installed browser
	.venvs/$*/bin/pytest tests/extras/$*

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p build/typed/compbench
	ln -sf $(addprefix ../../../,domains knowledge_base oracles tasks) build/typed/compbench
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
	.venvs/$*/bin/pip install --quiet --disable-pip-version-check --no-compile \
	  --constraint $(or $(wildcard tests/extras/$*/constraints.txt),constraints.txt) --editable '.[$*,test]'
	touch $@

# The extras that need another recipe.
include $(wildcard tests/extras/*/install.mk)

$(BIN)/pip:
	$(call new-venv,$(PYTHON),.venv)

# Without a fitting interpreter, uv fetches one.
new-venv = $(if $(1),$(1) -m venv $(2),\
  { command -v uv || python3 -m pip install --quiet --target build/uv uv; } && \
  PATH="$$PATH:build/uv/bin" uv venv --seed --allow-existing --python 3.12 $(2))
