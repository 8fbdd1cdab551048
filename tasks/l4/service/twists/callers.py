"""What a caller can do to a call of any kind."""

from compbench.authoring import Finding, twist
from compbench.domains.support.decisions import WITHDRAWN

from ..call import Call
from ..implications import TurnDown


@twist("closing begun fate day", source="mail")
def withdrawn_by_mail(call: Call, applies: bool) -> Finding:
    """The caller has written to withdraw it. Near miss: they then asked for it to go ahead."""
    why, why_not = call.story(call.pen, "withdrawn")
    told = call.follow_up("withdrawn", why=why)
    if not applies:
        call.follow_up("reinstated", told, why=why_not)
    return TurnDown(WITHDRAWN).shown_by(told)
