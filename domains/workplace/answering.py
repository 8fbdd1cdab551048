"""What becomes of a case's request for approval."""

from compbench.authoring import TODAY, CaseFile, Drafted, Happening


def open_request(pen: Happening, file: CaseFile) -> Drafted:
    (row,) = pen.scribe.world.store.having("approval", subject=str(file.record), state="Requested")
    return pen.scribe.existing("approval", row["id"])


def return_unanswered(pen: Happening, file: CaseFile, approver: Drafted) -> None:
    """The approver is away."""
    pen.scribe.change(open_request(pen, file), approver, state="Recalled")
    pen.news(file, "out_of_office", approver)


def record_answer(pen: Happening, file: CaseFile, approver: Drafted, refuses: bool) -> None:
    state = "Rejected" if refuses else "Approved"
    pen.scribe.change(open_request(pen, file), approver, state=state, answered=TODAY)
