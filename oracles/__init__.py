"""The oracles. They solve tasks from observations, by the same actions that any agent has."""

from compbench.grading.expectation import CLOSED
from compbench.oracles.browser.desk import BrowserDesk
from compbench.oracles.browser.driver import Driver
from compbench.oracles.browser.input_methods import ByBid, ByCoordinates
from compbench.oracles.browser.player import BrowserPlayer
from compbench.oracles.browser.shift_desk import BrowserShiftDesk
from compbench.oracles.player import Observation, Step
from compbench.oracles.tools.caller import ToolCaller
from compbench.oracles.tools.desk import ToolDesk
from compbench.oracles.tools.shift_desk import ToolShiftDesk
from compbench.task.brief import guard
from compbench.task.desk import Blocked
from compbench.task.instance import Assignment
from compbench.task.shifts.brief import ShiftBrief
from compbench.world.dice import Dice


def solve(
    assignment: Assignment,
    observation: Observation,
    step: Step,
    mistakes: float = 0,
    coordinates: bool = False,
) -> None:
    """Play an episode in the browser to its end, from its first observation."""
    by = (ByCoordinates if coordinates else ByBid)(BrowserPlayer(observation, step))
    dice = Dice(assignment.company.key, *(passage.text for passage in assignment.briefing))
    driver = Driver(assignment.company, by, mistakes, dice)
    if isinstance(brief := assignment.brief, ShiftBrief):
        driver.player.stop_remembering()
        _work_shift(BrowserShiftDesk(driver, brief.clerk), brief)
    else:
        _work(BrowserDesk(driver), assignment)


def solve_with_tools(assignment: Assignment, observation: Observation, step: Step) -> None:
    caller = ToolCaller(assignment.company, observation, step)
    if isinstance(brief := assignment.brief, ShiftBrief):
        caller.stop_remembering()
        _work_shift(ToolShiftDesk(caller, brief.clerk), brief)
    else:
        _work(ToolDesk(caller), assignment)


def _work_shift(desk: BrowserShiftDesk | ToolShiftDesk, brief: ShiftBrief) -> None:
    brief.work(desk)
    desk.hand_in()


def _work(desk: BrowserDesk | ToolDesk, assignment: Assignment) -> None:
    ticket = desk.take_up(assignment.protocol) if assignment.protocol else None
    for topic in assignment.missing:
        desk.ask(f"Could you tell me the {topic}?")
    try:
        assignment.perform(desk, guard(assignment.brief, assignment.briefing, desk.has_seen))
    except Blocked as report:
        desk.give_up(str(report))
        return
    if ticket:
        desk.update(ticket, state=CLOSED)
    desk.hand_in()
