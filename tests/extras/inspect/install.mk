# uv installs Inspect's many requirements more quickly than pip does.
.venvs/inspect/installed: pyproject.toml tests/extras/inspect/constraints.txt | $(BIN)/pip
	$(BIN)/python -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check --constraint tests/extras/inspect/constraints.txt uv
	$(@D)/bin/uv pip install --quiet --python $(@D) --editable '.[inspect,test]' \
	  --constraints tests/extras/inspect/constraints.txt
	touch $@
