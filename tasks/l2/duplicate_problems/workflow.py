"""Find the pairs among an agent's open problems, and mark the right one of each pair as the duplicate."""

from collections.abc import Sequence
from dataclasses import dataclass

from compbench.authoring import Company, Desk, Dice, Record, Scene, Variant, Workflow, where
from compbench.domains.office import HANDOVER_CODE
from compbench.domains.service_desk import LEVELS, PRIORITIES

from ... import gaps
from .. import SIZES, Worded
from ..record_picks import duplicates


@dataclass(frozen=True)
class Policy(Worded):
    by_priority: bool
    flags_critical: bool = False


_LOWER = "The one with the lower priority (5 is the lowest) is the duplicate, and the other is the original."
_CRITICAL = (
    "If the original's priority is 1 - Critical, give the original a work note. "
    "It must contain the code that the next step sets on the duplicate."
)
POLICIES = {
    "either": Policy("Either one may be taken as the duplicate, and the other as the original.", False),
    "priority": Policy(_LOWER, True),
    "critical": Policy(f"{_LOWER} {_CRITICAL}", by_priority=True, flags_critical=True),
}


@dataclass(frozen=True)
class Rules:
    policy: Policy
    code: str


def draw_rules(dice: Dice, company: Company, policy: Policy | None = None) -> Rules:
    return Rules(policy or dice.choice(list(POLICIES.values())), dice.code(HANDOVER_CODE))


@dataclass(frozen=True)
class Brief:
    agent: str
    rules: Rules


def stage(scene: Scene, size: int, pairs: int) -> Brief:
    dice, team = scene.dice, scene.pick(where("group"))
    agent = scene.pick(where("user", group=team))
    for problem in scene.find(where("problem", assigned_to=agent, state="Open")):
        scene.update(problem, state="Fix in progress")
    problems = scene.sample(where("problem", group=team), size, "summary", "service", "location")
    for problem in problems:
        scene.update(problem, state="Open", assigned_to=agent)
    for pair in range(pairs):
        original, duplicate = problems[2 * pair : 2 * pair + 2]
        # A rule about critical problems needs one to apply to.
        highest = 0 if scene.rules.policy.flags_critical and not pair else dice.randrange(4)
        scene.update(original, **_triage(dice, highest))
        scene.update(duplicate, **original.fields, **_triage(dice, dice.randint(highest + 1, 4)))
    return Brief(agent.name, scene.rules)


def _triage(dice: Dice, priority: int) -> dict[str, str]:
    impact = dice.randint(max(0, priority - 2), min(2, priority))
    return {"impact": LEVELS[impact], "urgency": LEVELS[priority - impact]}


def perform(desk: Desk, brief: Brief) -> None:
    policy, code = brief.rules.policy, brief.rules.code

    def merge(pair: Sequence[Record]) -> None:
        original, duplicate = pair
        desk.conclude(f"{original} and {duplicate} say the same. By the rule, {original} is the original.")
        desk.update(duplicate, handover_code=code)
        desk.mark_duplicate(duplicate, original)
        if policy.flags_critical and original["priority"] == PRIORITIES[0]:
            desk.annotate(original, code)

    problems = desk.find(where("problem", assigned_to=brief.agent, state="Open"), "summary", "priority")
    for pair in duplicates(problems, "summary"):
        pair.sort(key=lambda problem: problem["priority"])
        desk.any_of([pair] if policy.by_priority else [pair, pair[::-1]], merge)


VARIANTS = {
    f"{name}-{size}": Variant("planning", {"size": count, "pairs": pairs}, {"policy": policy})
    for name, policy in POLICIES.items()
    for size, count, pairs in zip(SIZES, (6, 12, 22), (1, 2, 3), strict=True)
}
WORKFLOW = Workflow("duplicate-problems", VARIANTS, stage, perform, gaps=(gaps.CODE,))
