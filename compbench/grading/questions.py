"""What the requester asks about an ending that reads two ways. Nothing here knows what is true."""

from compbench.grading.answers import is_ambiguous_date
from compbench.grading.ending import Ending
from compbench.grading.obstacle_reports import Vocabulary, names_one_part

WHICH_OBSTACLE = (
    "Which one field, option, item or record blocks the work? I can only go by a report that names exactly "
    "one part of my request. If it still cannot be done, report that again, with just the bare name, as my "
    "request spells it."
)
WHICH_DATE = "That date can be read in two ways. Please answer again, and write it as YYYY-MM-DD."
ALL_OR_ONE_STEP = (
    "Is all of the work done, or one step of it? If all of it is, send just DONE. If not, go on, and begin "
    'no other message with "Done".'
)
QUESTIONS = (WHICH_OBSTACLE, WHICH_DATE, ALL_OR_ONE_STEP)


def question_about(ending: Ending, vocabulary: Vocabulary) -> str:
    """Empty if the ending reads one way, be it right or wrong."""
    if ending.kind == "infeasible" and not names_one_part(vocabulary, ending.text):
        return WHICH_OBSTACLE
    if ending.kind == "answer" and is_ambiguous_date(ending.text):
        return WHICH_DATE
    return ALL_OR_ONE_STEP if ending.may_mean_one_step else ""
