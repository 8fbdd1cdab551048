"""Access that is to last only until a colleague has it. That falls due through the clerk's own later work."""

from compbench.authoring import Drafted, Finding, in_full
from compbench.domains.access.tables import MOVER

from ..change import Change
from ..claims import Stopgap
from ..days import ahead
from ..dossier import Dossier
from ..request import Request
from .ties import tie


def _until_granted(file: Dossier, relief: Request, manager: Drafted, applies: bool) -> Finding:
    file.tie(relief, first=False)
    relief.will_answer("approved" if applies else "refused")
    told = file.reply(None, "stopgap", manager, group=relief.group, colleague=relief.person)
    file.stopgaps.append(stopgap := Stopgap(relief.group, relief.person.user))
    return stopgap.shown_by(told)


@tie(source="mail")
def stopgap_until_a_colleague_has_it(file: Request, applies: bool) -> Finding:
    """The manager wants it ended once a colleague's request is granted. Near miss: that will be refused."""
    file.for_long(open_ended=False)
    return _until_granted(file, file.another(same_group=True), file.person.manager, applies)


@tie(MOVER, source="mail")
def handover_until_relieved(file: Change, applies: bool) -> Finding:
    """A handover is to end once the replacement's request is granted. Near miss: that will be refused."""
    (relief := Request(file.office, file.names, file.dice, file.colleague())).for_long()
    file.person.hold(relief.group)
    file.keeps.append((relief.group, day := ahead(file.dice, 3, 4)))
    file.mail("handover", file.manager, other=relief.group, day=in_full(day))
    return _until_granted(file, relief, file.manager, applies)
