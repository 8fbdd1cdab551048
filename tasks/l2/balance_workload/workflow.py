"""Read a team's load chart, and move one problem from its busiest agent to its least busy."""

from dataclasses import dataclass

from compbench.authoring import Company, Desk, Dice, Scene, Variant, Workflow, where
from compbench.domains.office import HANDOVER_CODE

from ... import gaps
from .. import SIZES, TeamBrief
from ..record_picks import Pick

PICKS = (
    Pick("with the lowest {} (5 is the lowest)", "priority", last=True),
    Pick("with the highest {} (1 is the highest)", "priority", last=False),
    Pick("with the earliest date in {}", "created", last=False),
    Pick("with the latest date in {}", "created", last=True),
)


@dataclass(frozen=True)
class Rules:
    pick: Pick
    code: str


def draw_rules(dice: Dice, company: Company) -> Rules:
    return Rules(dice.choice(PICKS).labelled(company.tables["problem"]), dice.code(HANDOVER_CODE))


def stage(scene: Scene, size: int) -> TeamBrief[Rules]:
    dice, rules, team = scene.dice, scene.rules, scene.pick(where("group"))
    agents = scene.sample(where("user", group=team), size)
    least, most = dice.randint(1, 2), dice.randint(5, 7)
    loads = [most, least, *(dice.randint(least + 1, most - 1) for _ in agents[2:])]
    problems = scene.find(where("problem", group=team), "state", rules.pick.field)
    while True:
        dice.shuffle(problems)
        problems.sort(key=lambda problem: problem["state"] != "Open")
        if len(rules.pick.candidates(problems[:most])) == 1:
            break
    for agent, load in zip(agents, loads, strict=True):
        for _ in range(load):
            scene.update(problems.pop(0), state="Open", assigned_to=agent)
    for problem in problems:
        if problem["state"] == "Open":
            scene.update(problem, state="Fix in progress")
    return TeamBrief(team.name, rules)


def perform(desk: Desk, brief: TeamBrief[Rules]) -> None:
    load = sorted(desk.read_chart(f"Open problems by agent: {brief.team}"), key=lambda mark: mark.count)
    idlest, busiest = load[0].label, load[-1].label
    desk.conclude(f"{busiest} has the most, and {idlest} the fewest.")
    problems = desk.find(where("problem", assigned_to=busiest, state="Open"), brief.rules.pick.field)
    (problem,) = brief.rules.pick.candidates(problems)
    desk.conclude(f"{problem} is the one {brief.rules.pick}.")
    desk.update(problem, assigned_to=idlest, handover_code=brief.rules.code)


VARIANTS = {name: Variant("planning", {"size": size}) for name, size in zip(SIZES, (3, 5, 8), strict=True)}
WORKFLOW = Workflow("balance-workload", VARIANTS, stage, perform, gaps=(gaps.CODE,))
