# The agents have this environment, as browser-use's pins conflict with compbench's. The main one's pytest runs them.
.venvs/browsers/installed: $(addprefix tests/extras/browsers/,install.mk requirements.txt) $(INSTALLED)
	$(BIN)/python -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check --constraint tests/extras/browsers/requirements.txt uv
	$(@D)/bin/uv pip install --quiet --python $(@D) --requirements tests/extras/browsers/requirements.txt
	npm install --silent --no-audit --no-fund --no-package-lock --no-save --prefix $(@D) @playwright/mcp@0.0.86
	ln -sf ../../../$(BIN)/pytest $(@D)/bin/pytest
	touch $@
