import re

from compbench.grading.explanation import explain
from tests.docs.manual import PAGES, blocks

README = PAGES[0]


def test_the_ticket_the_protocol_and_the_verdict_are_real(tools):
    task, seed = re.search(r"compbench play (\S+) --seed (\d+)", README.read_text("utf-8")).groups()
    calls = tools(task, int(seed))
    instance = calls.instance
    (ticket, note, answer), retired = instance.expectation.requirements, instance.decoys[0]
    calls.call("update", table="Hardware", record=note.name, work_note=retired.code)
    calls.call("update", table="Tickets", record=ticket.name, values={"State": "Closed complete"})
    calls.call("finish", outcome="answer", text=answer.value)

    protocol = f"{instance.protocol['title']}\n\n{instance.protocol['body']}"
    verdict = "\n".join(explain(calls.env.episode.grading.verdict, instance.world.company).lines())
    real = [instance.request, protocol, verdict]
    shown = [block.text.split() for block in blocks(README, "text")]  # it may wrap their lines
    assert shown == [text.split() for text in real], "\n\n".join(["The README should show:", *real])
