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
[ -z "$failure" ] && exit
echo "$failure" >&2

# Codex gives only words. A reply that was refused, cut off or filtered is the agent's, as is an overflow.
case $failure in
  *"Incomplete response"* | *[Cc]ontent?filter* | *"context window"* | "unexpected status 413"* | "unexpected status 422"*) exit 1 ;;
  "unexpected status"* | "stream disconnected"* | "Connection failed"* | "Error while reading"* | *"timed out"*) exit 75 ;;
  "exceeded retry limit"* | "rate limit exceeded"* | *"high demand"* | *"at capacity"*) exit 75 ;;
  "Quota exceeded"* | *"usage limit"* | *"out of credits"* | *"spend cap"* | *"access token"*) exit 75 ;;
  *) exit 1 ;;
esac
