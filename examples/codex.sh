#!/bin/sh
# Codex plays one episode of `compbench run --command`. Arguments, such as --model, are passed on.
events=$(mktemp)
trap 'rm "$events"' EXIT

printf %s "$COMPBENCH_GOAL" | codex exec --json --skip-git-repo-check -c web_search=disabled \
  -c mcp_servers.compbench.url="$COMPBENCH_URL/mcp" \
  -c mcp_servers.compbench.bearer_token_env_var=COMPBENCH_EPISODE_TOKEN \
  -c mcp_servers.compbench.default_tools_approval_mode=approve \
  -c mcp_servers.compbench.required=true "$@" | tee "$events"

jq 'select(.type == "turn.completed") | .usage | {
  prompt_tokens: .input_tokens,
  cached_tokens: .cached_input_tokens,
  cache_write_tokens: .cache_write_input_tokens,
  completion_tokens: .output_tokens
}' "$events" >"$COMPBENCH_USAGE_FILE"

failure=$(jq -r 'select(.type == "turn.failed") | .error.message' "$events")
case $failure in
  "") ;;
  *"context window"*) echo "$failure" >&2; exit 1 ;; # the agent's own failure
  *) echo "$failure" >&2; exit 75 ;;
esac
