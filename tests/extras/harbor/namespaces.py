"""An environment for Harbor that needs no Docker engine: each service is a folder, run under bubblewrap.

The services share a network of their own and nothing else. It follows the task's compose file and the COPY,
WORKDIR and CMD of its Dockerfiles. In place of FROM and RUN, a service gets this machine's programs, and only
a sidecar gets those of COMPBENCH_BIN.
"""

import asyncio
import json
import os
import shutil
import tempfile
from asyncio.subprocess import DEVNULL, PIPE, STDOUT
from pathlib import Path

import yaml
from harbor.environments.base import BaseEnvironment, ExecResult
from harbor.environments.capabilities import EnvironmentCapabilities

MAIN = "main"
SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc", "/sys"]
CHECKOUT = Path(__file__).parents[3]
INSTALLED = [
    *(it for it in Path("/").iterdir() if it.is_dir() and it.name not in ("dev", "proc", "tmp")),
    CHECKOUT,
]
"""compbench's Python and its browser can lie anywhere."""
NETWORK = "bwrap --dev-bind / / --unshare-user --uid 0 --gid 0 --unshare-net"


class Namespaces(BaseEnvironment):
    @staticmethod
    def type():
        return "namespaces"

    @property
    def capabilities(self):
        return EnvironmentCapabilities(docker_compose=True)

    def _validate_definition(self):
        assert (self.environment_dir / "Dockerfile").is_file()

    async def start(self, force_build):
        self._home, self._sidecars = Path(tempfile.mkdtemp(prefix="harbor-namespaces-")), {}
        compose = self.environment_dir / "docker-compose.yaml"
        services = yaml.safe_load(compose.read_text())["services"] if compose.exists() else {MAIN: {}}
        (self._home / "hosts").write_text(f"127.0.0.1 localhost {' '.join(services)}\n")
        self._network = await asyncio.create_subprocess_exec(
            *NETWORK.split(), "sh", "-c", "echo $$; exec cat", stdin=PIPE, stdout=PIPE
        )
        self._holder = int(await self._network.stdout.readline())
        for name, service in services.items():
            if command := self._build(name, self.environment_dir / service.get("build", ".")):
                with (self.trial_paths.trial_dir / f"{name}.log").open("w") as log:
                    self._sidecars[name] = await self._run(name, command, {}, log)
        await self.ensure_dirs(self._mount_targets())

    def _build(self, service, context):
        (self._home / service / "tmp").mkdir(parents=True)
        for line in (context / "Dockerfile").read_text().splitlines():
            match line.split():
                case ["COPY", source, target]:
                    copy(context / source, self._path(service, target))
                case ["WORKDIR", folder]:
                    self._path(service, folder).mkdir()
                case ["CMD", *_]:
                    return json.loads(line.removeprefix("CMD"))
        return None

    def _path(self, service, path):
        return self._home / (service or MAIN) / str(path).lstrip("/")

    async def _run(self, service, command, env, output):
        shown, env = SYSTEM, {"PATH": "/usr/bin:/bin", **env}
        if service != MAIN:
            programs = Path(os.environ["COMPBENCH_BIN"])
            shown, env = (
                [*INSTALLED, programs.parent],
                os.environ | {"PATH": f"{programs}:{os.environ['PATH']}"},
            )
        return await asyncio.create_subprocess_exec(
            *("nsenter", "--target", str(self._holder), "--user", "--net", "--preserve-credentials"),
            *("bwrap", "--bind", self._home / service, "/", "--unshare-pid", "--die-with-parent"),
            *(word for folder in shown for word in ("--ro-bind-try", folder, folder)),
            *("--ro-bind", self._home / "hosts", "/etc/hosts", "--dev", "/dev", "--proc", "/proc"),
            *("--chdir", "/", "--unsetenv", "TMPDIR", "--unsetenv", "PYTHONPATH"),
            *command,
            env=env,
            stdin=DEVNULL,
            stdout=output,
            stderr=STDOUT,
        )

    async def stop(self, delete):
        for service in list(self._sidecars):
            await self.stop_service(service)
        await self._network.communicate(b"")
        shutil.rmtree(self._home)

    async def exec(self, command, cwd=None, env=None, timeout_sec=None, user=None):
        return await self.service_exec(command, env=self._merge_env(env), timeout_sec=timeout_sec)

    async def service_exec(self, command, *, service=None, cwd=None, env=None, timeout_sec=None, user=None):
        if not self.is_main_service(service) and service not in self._sidecars:
            raise RuntimeError(f"{service} is not running.")
        process = await self._run(service or MAIN, ["bash", "-c", command], env or {}, PIPE)
        try:
            output, _ = await asyncio.wait_for(process.communicate(), timeout_sec)
        finally:
            if process.returncode is None:
                process.kill()
        return ExecResult(stdout=output.decode(), return_code=process.returncode)

    async def stop_service(self, service):
        if (process := self._sidecars.pop(service, None)) and process.returncode is None:
            process.kill()
            await process.wait()

    async def upload_file(self, source_path, target_path):
        copy(Path(source_path), self._path(MAIN, target_path))

    async def upload_dir(self, source_dir, target_dir):
        await self.upload_file(source_dir, target_dir)

    async def download_file(self, source_path, target_path):
        await self.service_download_dir(source_path, target_path)

    async def download_dir(self, source_dir, target_dir):
        await self.service_download_dir(source_dir, target_dir)

    async def service_download_dir(self, source_dir, target_dir, *, service=None):
        copy(self._path(service, source_dir), Path(target_dir))


def copy(source, target):
    if source.is_dir():
        shutil.copytree(source, target, dirs_exist_ok=True)
    else:
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, target)
