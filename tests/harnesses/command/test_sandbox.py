"""What a command can see and change, by default."""

import os
import shutil
import subprocess
import sys
import traceback
from importlib.metadata import EntryPoint
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory

import pytest

from compbench.errors import UsageError
from compbench.harnesses.command import answers
from compbench.harnesses.command.layout import layout
from compbench.harnesses.command.sandbox import sandbox
from compbench.task.registry import frontier

CLONE = Path(__file__).parents[3]


def shell(command, exposed=(), writable=()):
    with sandbox(layout(exposed, writable, withheld=[])) as box:
        words = [*box.launcher, "/bin/sh", "-c", command]
        return subprocess.run(words, pass_fds=box.descriptors, stdout=subprocess.PIPE, text=True).stdout


def plant(folder, *names):
    for file in (folder / name for name in names):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("planted\n")
    return [folder / name for name in names]


def readable(files, **options):
    tests = (f"grep -qs . '{file}' && echo '{file}'" for file in files)
    return [*map(Path, shell("; ".join(tests), **options).splitlines())]


def test_from_the_clone_itself_none_of_compbench_can_be_read_but_its_environment_works(home, monkeypatch):
    monkeypatch.chdir(CLONE)
    parts = ("compbench", "domains", "tasks", "oracles", "knowledge_base", "tests", "docs", "build", ".git")
    assert shell(f"find {' '.join(parts)} -type f 2>/dev/null") == ""
    assert readable([CLONE / "examples/idle_agent.py"])
    found = "import importlib.util, numpy; print(importlib.util.find_spec('compbench.errors'))"
    assert shell(f'{sys.executable} -c "{found}"') == "None\n"


def test_copies_of_compbench_and_all_that_holds_answers_are_hidden_wherever_they_lie(project, home):
    package = [f"compbench/{name}" for name in ("authoring.py", "grading/grader.py", "world/dice.py")]
    hidden = [
        *plant(project / ".venv/lib/python3.12/site-packages", *package),
        *plant(project / "vendored", *package),
        *plant(home / ".local/share/uv/tools/compbench/lib/python3.12/site-packages", *package),
        *plant(project / "a/clone", "tasks/a.py", "oracles/b.py", "knowledge_base/c.md", "docs/gallery.md"),
        *plant(
            project / "far/down/in/the/tree/of/folders/oracle", "manifest.json", "results.jsonl", "episodes/a"
        ),
        *plant(project, ".git/objects/pack", "compbench-0.1.0-py3-none-any.whl", "packs/one/pack.jsonl"),
        *plant(project / "data", "sft.jsonl", "sft.jsonl.md", "sft.jsonl.images/0-0.png"),
        *plant(project / "harbor/task", "task.toml", "solution/solve.sh"),
        *plant(home, ".ssh/id_ed25519", ".bash_history", ".cache/pip/wheel", "Documents/diary", "notes"),
    ]
    hidden += [
        *plant(home, ".ray/auth_token", ".local/share/inspect_ai/samplebuffer/a.db"),
        *plant(project / "logs", "a.eval", "2026-01-02T03-04-05-00-00_run_a.json", "logs.json", ".buffer/a"),
        *plant(project / "trial/record", "verdict.txt", "reward.txt"),
        *plant(project / "jobs/first", "lock.json", "job.log", "l1-a__b/verifier/test-stdout.txt"),
        *plant(project / "trials/l1-a__b", "lock.json", "trial.log", "verifier/test-stdout.txt"),
        *plant(project / "data/videos", "dataset.json", "dataset_info.json", "videos/a.mp4"),
    ]
    (project / "link").symlink_to(project / "vendored/compbench")
    shown = [
        *plant(
            project, "agent.py", "tasks/mine.py", "web/manifest.json", "data/mine.jsonl", "a/clone/agent.py"
        ),
        *plant(project, ".venv/lib/python3.12/site-packages/compbench_agent/main.py"),
        *plant(project, "logs/agent.json", "web/logs.json", "web/lock.json"),
        *plant(home, ".agent.json", ".config/agent/login", ".cache/ms-playwright/chrome"),
    ]
    assert readable([*hidden, project / "link/authoring.py", *shown]) == shown


def test_a_package_that_adds_tasks_is_hidden(project, monkeypatch):
    *hidden, shown = plant(project, "my_tasks/__init__.py", "my_domain.py", "my_agent.py")
    monkeypatch.syspath_prepend(project)
    modules = {"compbench.tasks": "my_tasks.all:TASKS", "compbench.domains": "my_domain:DOMAIN"}
    monkeypatch.setattr(answers, "entry_points", lambda group: [EntryPoint("mine", modules[group], group)])
    assert readable([*hidden, shown]) == [shown]


def test_the_runs_own_folder_is_hidden_wherever_it_is(run, home):
    out = home / ".a/b/c/d/e/f/g/out"
    plant(out.parent, "neighbour")
    ran = run(f"./finish; find {out.parent} -type f", out=out)
    assert ran.printed() == [f"{out.parent}/neighbour\n"]
    ran = run(f"./finish; ls {out}", "--no-sandbox", out="bare")
    assert ("manifest.json" in ran.printed()[0], ran.folder.manifest.settings.command.sandbox) == (
        True,
        "none",
    )


def test_the_runs_own_pack_is_hidden_whatever_its_name(run, project):
    shutil.copy(CLONE / "tasks/frontier.jsonl", "mine.txt")
    task = next(iter(frontier()))
    ran = run("./finish; cat mine.txt; echo Read", "--pack", "mine.txt", task=task)
    assert ran.printed() == ["Read\n"]


def test_it_sees_no_other_process_or_temporary_file_and_cannot_take_a_cover_off(project):
    answer, _ = plant(project / "run", "manifest.json", "results.jsonl")
    with NamedTemporaryFile("w") as other:
        print("planted", file=other, flush=True)
        assert readable([other.name, f"/proc/{os.getpid()}/cmdline"]) == []
    assert shell(f"umount run; unshare -Urm sh -c 'umount run; cat {answer}'; cat {answer}") == ""


def test_an_episode_leaves_nothing_for_the_next_or_for_the_runner(project, home):
    files = plant(home, "project/agent.py", ".agent.json", ".config/agent/memory")
    files += [project / "planted.py", home / ".new", Path("/tmp/note-for-the-next"), Path("/dev/shm/note")]
    replacing = (f"echo note > {file}.new && mv {file}.new {file} && cat {file}" for file in files)
    assert shell("; ".join(replacing)) == "note\n" * len(files)
    assert shell(f"cat {' '.join(map(str, files))}") == "planted\n" * 3
    assert [file.read_text() for file in files if file.exists()] == ["planted\n"] * 3
    assert shell(f"test -w /usr/bin || test -w {sys.prefix} || echo kept") == "kept\n"


def test_more_can_be_shown_or_made_writable_and_answers_inside_it_stay_hidden(project, home):
    data, log, *run = plant(
        home, "data/table", "logs/log", "data/run/manifest.json", "data/run/results.jsonl"
    )
    paths = {"exposed": [data.parent], "writable": [log.parent]}
    assert readable([data, log, *run], **paths) == [data, log]
    shell(f"echo changed | tee {data} {log}", **paths)
    assert (data.read_text(), log.read_text()) == ("planted\n", "changed\n")
    assert readable(run, exposed=run[:1]) == run[:1]


def test_programs_on_the_path_come_with_their_libraries_even_through_links(project, home, monkeypatch):
    library, settings, diary = plant(home, "disk/node/lib/agent.js", "dotfiles/agent", "lib/diary")
    for folder in ("disk/node/bin", "bin"):
        (home / folder).mkdir()
    (home / "node").symlink_to("disk/node")
    (home / ".agentrc").symlink_to(settings)
    monkeypatch.setenv("PATH", f"{home}/node/bin:{home}/bin:{home}:{os.environ['PATH']}")
    shown = [library, home / "node/lib/agent.js", home / ".agentrc"]
    assert readable([*shown, diary]) == shown


def test_a_home_folder_inside_an_install_shows_no_more_than_any_other(project, home, monkeypatch):
    *shown, diary = plant(home.parent / "install", "lib/agent.py", "home/.agentrc", "home/diary")
    monkeypatch.setattr(
        "compbench.harnesses.command.layout._SYSTEM", f"/usr /bin /lib /lib64 {diary.parents[1]}"
    )
    monkeypatch.setenv("HOME", str(diary.parent))
    assert readable([*shown, diary]) == shown


def test_a_folder_with_a_mount_inside_it_is_shown(project):
    script = """
from tests.harnesses.command.test_sandbox import shell
print(shell("echo new | tee disk/file code/file; cat disk/file code/file; ls act"), end="")
"""
    plant(project, "disk/file", "code/file")
    mounted = ["bwrap", "--dev-bind", "/", "/", "--unshare-user", "--tmpfs", project / "disk"]
    python = [sys.executable, "-c", f"import sys; sys.path.append({str(CLONE)!r})\n{script}"]
    assert subprocess.check_output([*mounted, *python], text=True) == "new\n" * 3 + "act\n"
    assert (project / "code/file").read_text() == "planted\n"


def test_chromium_runs_in_it(project):
    flags = "--headless --no-sandbox --disable-background-networking --disable-gpu --dump-dom"
    (project / "page.html").write_text("<script>document.write(6 * 7)</script>")
    assert "42" in shell(f"$COMPBENCH_BROWSER {flags} file://$PWD/page.html 2>/dev/null")


def test_it_works_for_a_user_who_is_not_root(monkeypatch):
    user = os.geteuid() or 65534
    with TemporaryDirectory() as folder:
        shown = plant(home := Path(folder), ".agent/login", ".agent.json", "project/agent.py")
        hidden = plant(home, "project/run/manifest.json", "project/run/results.jsonl")
        subprocess.run(["chown", "-R", f"{user}:{os.getegid() or user}", home], check=True)
        monkeypatch.setenv("HOME", folder)
        monkeypatch.chdir(home / "project")
        reading, writing = os.pipe()
        if not (child := os.fork()):
            try:
                os.setgid(os.getegid() or user)
                os.setuid(user)
                files = " ".join(map(str, shown + hidden))
                os.write(writing, shell(f"id -u; echo new > agent.py; cat {files}").encode())
            except Exception:  # noqa: BLE001  # the parent shows it
                os.write(writing, traceback.format_exc().encode())
            finally:
                os._exit(0)
        os.close(writing)
        os.waitpid(child, 0)
        with os.fdopen(reading) as printed:
            assert printed.read() == f"{user}\nplanted\nplanted\nnew\n"


def test_a_current_folder_that_holds_answers_is_refused(home, monkeypatch):
    monkeypatch.chdir(CLONE / "tasks/l1")
    with pytest.raises(UsageError, match="hold answers"):
        layout([], [], [])


@pytest.mark.parametrize(
    ("refusal", "remedy"),
    [
        (None, "apt install bubblewrap"),
        ("bwrap: Unknown option --overlay-src", "0.11 or newer"),
        ("bwrap: setting up uid map: Permission denied", "apparmor_restrict_unprivileged_userns"),
    ],
)
def test_without_a_working_bubblewrap_the_run_says_what_to_do_before_it_begins(run, project, refusal, remedy):
    if refusal:
        (project / "bwrap").write_text(f"#!/bin/sh\necho '{refusal}' >&2; exit 1")
        (project / "bwrap").chmod(0o755)
    ran = run("./finish", env=os.environ | {"PATH": str(project)})
    assert (ran.status, ran.folder) == (2, None)
    assert [
        it for it in (refusal or "", remedy, "--no-sandbox") if it not in " ".join(ran.said.split())
    ] == []
