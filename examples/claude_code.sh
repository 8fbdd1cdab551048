#!/bin/sh
# Claude Code plays one episode of `compbench run --command`. Arguments, such as --model, are passed on.
events=$(mktemp)
trap 'rm "$events"' EXIT

printf %s "$COMPBENCH_GOAL" | claude --print --output-format stream-json --verbose \
  --mcp-config "$COMPBENCH_MCP_CONFIG" --strict-mcp-config --allowedTools mcp__compbench "$@" | tee "$events"

jq 'select(.type == "result") | .total_cost_usd as $cost | .usage | {
  prompt_tokens: (.input_tokens + .cache_read_input_tokens + .cache_creation_input_tokens),
  cached_tokens: .cache_read_input_tokens,
  cache_write_tokens: .cache_creation_input_tokens,
  completion_tokens: .output_tokens,
  cost: $cost
}' "$events" >"$COMPBENCH_USAGE_FILE"

jq -r 'select(.type == "result" and .is_error) | .result // .subtype' "$events" >&2
case $(jq -r 'select(.type == "result") | .terminal_reason' "$events") in
  completed) ;;
  api_error) exit 75 ;;
  *) exit 1 ;; # such as a context that overflowed, which is the agent's own failure
esac
