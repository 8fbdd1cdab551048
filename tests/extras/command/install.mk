# The agents come from npm, and the main environment's pytest runs them.
.venvs/command/installed: tests/extras/command/install.mk $(INSTALLED)
	npm install --silent --no-audit --no-fund --no-package-lock --no-save --prefix $(@D) \
	  @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.4
	mkdir -p $(@D)/bin
	ln -sf ../../../$(BIN)/pytest $(@D)/bin/pytest
	touch $@
