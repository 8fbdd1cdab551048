#!/usr/bin/env bash
# Probe a model, freeze a pool, train on it with GRPO, and compare the model before and after.
#
#     examples/grpo.sh Qwen/Qwen3-1.7B runs/rl --max_steps 100
#
# Options after the folder go to grpo.py. If it is stopped, the same command skips what is finished.
# It needs the `train` extra, curl and a model server. docs/rl.md describes the settings below.
set -euf

model=${1:?Usage: grpo.sh MODEL FOLDER [options of grpo.py]}
out=${2:?Usage: grpo.sh MODEL FOLDER [options of grpo.py]}
shift 2
: "${TASKS:=l1.*}" "${EPISODES:=100}" "${REPEATS:=8}" "${RUN:=}" "${PORT:=8000}"
: "${SERVE:=vllm serve MODEL --enable-auto-tool-choice --tool-call-parser hermes}"
read -ra words <<<"$SERVE"
url=http://127.0.0.1:$PORT

serve() {
  served=$1
  "${words[@]/#MODEL/"$served"}" --host 127.0.0.1 --port "$PORT" &
  server=$!
  trap 'kill $server 2>/dev/null || true' EXIT
  until curl --silent --fail --noproxy 127.0.0.1 --output /dev/null "$url/health"; do
    kill -0 $server 2>/dev/null || { echo "The model's server stopped. Check SERVE and PORT." >&2; exit 2; }
    sleep 1
  done
}

stop() {
  trap - EXIT
  kill $server
  wait $server || true
}

# At GRPO's own temperature, so that the pool's pass rates are those that training meets.
play() {
  compbench run --agent llm --model "$served" --base-url "$url/v1" --mode tools --temperature 1 \
    --repeats "$REPEATS" $RUN "$@"
}

# The pool is played afresh, as its members were chosen for their luck in the probe.
measure() {
  play --pool "$out/pool.json" --out "$out/pool-$1"
  play --split test --task "$TASKS" --episodes "$EPISODES" --out "$out/test-$1"
}

serve "$model"
play --split train --task "$TASKS" --episodes "$EPISODES" --out "$out/probe"
[ -e "$out/pool.json" ] || compbench pool "$out/probe" --out "$out/pool.json"
measure before
stop

[ -e "$out/model/config.json" ] ||
  python "$(dirname "$0")/grpo.py" "$out/pool.json" "$model" --output_dir "$out/model" "$@"

serve "$out/model"
measure after
stop

compbench report "$out/pool-before" "$out/pool-after"
compbench report "$out/test-before" "$out/test-after"
