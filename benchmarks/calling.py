"""Tool mode against the text browser, and many episodes at once. Alone: python -m benchmarks.calling"""

import json
import sys
import time
from contextlib import ExitStack, closing

from compbench.env.tools.calls import spell_call
from compbench.env.tools.environment import ToolEnvironment
from compbench.runs.format import Job, Settings
from compbench.runs.play import play
from compbench.task.suites import suite
from compbench.task.task import Mode
from compbench.world.company import companies
from compbench.world.filler import company_world

from .replays import megabytes

LEAST_GAIN = 20
OPEN_EPISODES = 200
MOST_MEGABYTES = 2048


def episodes_a_second(mode: Mode) -> float:
    """Every 20th task of `all`, played and recorded as in a run, after a warm-up."""
    jobs = [Job(task=id, seed=seed) for id, seed in suite("all")[::20]]
    settings = Settings(mode=mode, observe="text")
    for company in companies().values():
        company_world(company)
    play("oracle", settings, jobs[0])
    started = time.perf_counter()
    if not all(play("oracle", settings, job).result.success for job in jobs):
        raise RuntimeError(f"The oracle failed an episode in the mode {mode}.")
    return len(jobs) / (time.perf_counter() - started)


def megabytes_when_crowded() -> float:
    """Each episode searches the articles, which builds an index, and must find its own record alone."""
    with ExitStack() as stack:
        envs = [
            stack.enter_context(closing(ToolEnvironment("l3.onboard.standard"))) for _ in range(OPEN_EPISODES)
        ]
        for number, env in enumerate(envs):
            env.reset(seed=number % 20)
            env.step(spell_call("search_articles", {"text": "onboarding"}))
            assert env.episode
            env.episode.session.world.create("problem", {"summary": f"Probe {number}"})
        for number, env in enumerate(envs):
            assert env.episode
            table = env.episode.session.world.tables["problem"]
            asked = {"table": table.plural, "search": "Probe", "fields": [table["summary"].label]}
            found = json.loads(env.step(spell_call("query", asked))[0]["result"])["records"]
            if [record[table["summary"].label] for record in found] != [f"Probe {number}"]:
                raise RuntimeError(f"Episode {number} sees {found}.")
        return megabytes()


def main() -> int:
    crowded, tools, browser = (
        megabytes_when_crowded(),
        episodes_a_second("tools"),
        episodes_a_second("browser"),
    )
    print(
        f"{tools:.1f} episodes a second with tools and {browser:.2f} in the browser: {tools / browser:.0f}x"
    )
    print(f"{OPEN_EPISODES} open episodes: {crowded:.0f} MB")
    return tools < LEAST_GAIN * browser or crowded >= MOST_MEGABYTES


if __name__ == "__main__":
    sys.exit(main())
