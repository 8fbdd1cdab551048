# OpenEnv's requirements conflict with compbench's, so its client plays against the main environment's server.
.venvs/openenv/installed: tests/extras/openenv/requirements.txt | $(BIN)/pip
	$(BIN)/python -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check --no-deps --no-compile --requirement $<
	touch $@
