# Harbor needs Python 3.12, and compbench does not need Harbor. So its tests call the main environment's command.
.venvs/harbor/installed: tests/extras/harbor/requirements.txt | $(BIN)/pip
	$(call new-venv,$(PYTHON_312),$(@D))
	$(@D)/bin/pip install --quiet --disable-pip-version-check --constraint $< uv
	$(@D)/bin/uv pip install --quiet --python $(@D) --requirements $<
	touch $@
