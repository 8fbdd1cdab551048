#!/bin/sh
# Claude Code plays one episode of `compbench run --command`. Arguments, such as --model, are passed on.
events=$(mktemp)
trap 'rm "$events"' EXIT

printf %s "$COMPBENCH_GOAL" | claude --print --output-format stream-json --verbose \
  --mcp-config "$COMPBENCH_MCP_CONFIG" --strict-mcp-config --allowedTools mcp__compbench "$@" | tee "$events"

jq 'select(.type == "result") | .usage + {cost: .total_cost_usd}' "$events" >"$COMPBENCH_USAGE_FILE"

jq -r 'select(.type == "result" and .is_error) | .result // .subtype' "$events" >&2
# Claude Code says api_error also of a reply that was refused, cut off or filtered, and those are the agent's.
exit "$(jq --slurp '
  (map(select(.type == "assistant")) | last | .error) as $kind | map(select(.type == "result")) | last |
  if .terminal_reason == "completed" then 0
  elif .terminal_reason == "api_error" and (
    ($kind | IN("server_error", "rate_limit", "authentication_failed", "billing_error"))
    or (.api_error | IN("connection_failed", "unexpected_response"))
    or (.api_error_status | IN(null, 400, 413, 422) | not)
  ) then 75
  else 1 end' "$events" || echo 1)"
