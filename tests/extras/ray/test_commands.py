from pathlib import Path

from compbench.runs.folder import RunFolder

AGENT = """
echo "$ANTHROPIC_API_KEY"; pwd; cat earlier/results.jsonl
token="Authorization: Bearer $COMPBENCH_EPISODE_TOKEN"
curl -s "$COMPBENCH_URL/action" -H "$token" -d 'finish({"outcome": "done"})'
"""


def test_a_command_plays_in_a_sandbox_on_a_copy_of_the_folder(compbench, cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ANTHROPIC_API_KEY", "not-a-real-key")
    Path("agent.sh").write_text(AGENT)
    Path("earlier").mkdir()
    for name in ("manifest.json", "results.jsonl"):
        Path("earlier", name).write_text("An answer")
    episode = ("--task", "l1.sort.user", "--mode", "tools", "--out", "out")
    done = compbench("run", "--command", "sh agent.sh", *episode, "--ray", cluster.address)
    assert done.returncode == 0, done.stderr
    (row,) = (folder := RunFolder.open(Path("out"))).results()
    key, place, reply = (folder.episode(row) / "stdout.txt").read_text().splitlines()
    assert (key, place != str(tmp_path), reply) == ("<ANTHROPIC_API_KEY>", True, '{"status":"finished"}')
