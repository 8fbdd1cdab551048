# uv installs here because pip cannot leave a dependency out, and AgentLab asks for gigabytes of unused torch.
.venvs/agentlab/installed: pyproject.toml $(addprefix tests/extras/agentlab/,constraints.txt excludes.txt) | $(BIN)/pip
	$(call new-venv,$(PYTHON_312),$(@D))
	$(@D)/bin/pip install --quiet --disable-pip-version-check --constraint tests/extras/agentlab/constraints.txt uv
	$(@D)/bin/uv pip install --quiet --python $(@D) --editable '.[agentlab,test]' \
	  --constraints tests/extras/agentlab/constraints.txt --excludes tests/extras/agentlab/excludes.txt
	touch $@
