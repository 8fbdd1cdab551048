"""Reading a shift's texts and tables word for word, with a note of each part."""

from collections.abc import Iterator

from compbench.oracles.browser.axtree import Node
from compbench.oracles.browser.driver import Driver
from compbench.task.shifts.desk import Message, Passages
from compbench.world.passages import single_spaced


def passages(driver: Driver, text: Node) -> Passages:
    found = []
    for node in _parts(text):
        found.append(passage := " | ".join(cells(node)) if node.role == "row" else words(node))
        driver.read(node, passage)
    return tuple(found)


def thread(driver: Driver) -> Iterator[Message]:
    """The one that is open in the mailbox."""
    for message in driver.main.one("region", "Thread").all("article"):
        subject = words(heading := message.one("heading"))
        head = dict(words(it).split(": ", 1) for it in message.children if it.role == "paragraph")
        driver.read(heading, f'{message.name} of {head["Sent"]}, from {head["From"]}, "{subject}":')
        text = passages(driver, message.one("group", "Text"))
        yield Message(message.name, head["From"], head["Sent"], subject, text)


def rows(table: Node) -> Iterator[tuple[Node, dict[str, str]]]:
    """Each row, with its cells by their columns' labels."""
    header, *body = table.all("row")
    labels = [cell.name for cell in header.all("columnheader")]
    return ((row, dict(zip(labels, cells(row), strict=True))) for row in body)


def cells(row: Node) -> list[str]:
    return [words(cell) for cell in row.all("columnheader", "rowheader", "cell")]


def words(node: Node) -> str:
    """Unlike `Node.text`, it puts no space where emphasis or a link divides a text."""
    return single_spaced("".join(_runs(node)))


def _runs(node: Node) -> Iterator[str]:
    if node.role == "StaticText":
        yield node.exact_name
    elif node.role != "ListMarker":
        for child in node.children:
            yield from _runs(child)


def _parts(text: Node) -> Iterator[Node]:
    for child in text.children:
        yield from [child] if child.role in ("heading", "paragraph", "listitem", "row") else _parts(child)
