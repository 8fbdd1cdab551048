# pip takes torch from wherever it is set up to look, which may have a CPU build. uv is quicker for the rest.
.venvs/verl/installed: pyproject.toml tests/extras/verl/constraints.txt | $(BIN)/pip
	$(BIN)/python -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check --no-compile \
	  --constraint tests/extras/verl/constraints.txt torch uv
	$(@D)/bin/uv pip install --quiet --python $(@D) --editable '.[verl,test]' \
	  --constraints tests/extras/verl/constraints.txt
	touch $@
