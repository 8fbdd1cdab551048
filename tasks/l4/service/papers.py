"""The papers behind calls: a batch's purchase agreement, and the leaver form."""

from collections.abc import Mapping

from compbench.authoring import LAYOUTS, Drafted, Pen, ago, dollars, in_full

from .office import Office
from .wording import WORDS

_USUAL = [name for name in WORDS.wordings if name.startswith("usual.")]


def file_agreement(pen: Pen, batch: Drafted, units: int, clauses: Mapping[str, str]) -> None:
    """`clauses` are by heading. They are dealt among others that decide nothing."""
    dice, say, day = pen.dice, pen.voice.say, in_full(batch["created"])
    usual = [(name.removeprefix("usual.").capitalize(), say(name)) for name in dice.sample(_USUAL, 3)]
    texts = dice.sample([*clauses.items(), *usual], len(clauses) + len(usual))
    sections = [f"## Clause {at}: {heading}\n\n{text}" for at, (heading, text) in enumerate(texts, 1)]
    parties = {"vendor": batch["vendor"], "company": pen.scribe.world.company.name, "model": batch["model"]}
    head = [f"# {say('agreement.title')}", say("agreement.parties", **parties, day=day)]
    price = batch["model"]["price"]
    line = (dice.code("PO-######"), batch["model"], units, dollars(price), dollars(units * price))
    goods = (
        f"| Order | Model | Units | Each | Total |\n{'|---' * len(line)}|\n| {' | '.join(map(str, line))} |"
    )
    content = "\n\n".join([*head, goods, *sections, say("agreement.signed", day=day)])
    paper = {"name": "Purchase agreement", "layout": dice.choice(LAYOUTS), "content": content}
    pen.scribe.attach("document", batch, **paper, created=batch["created"])


def file_leaver_form(pen: Pen, office: Office, call: Drafted, leaver: Drafted, age: int) -> None:
    say = pen.voice.say
    entries = {
        "Name": leaver,
        "User ID": leaver["user_id"],
        "Department": office.department(leaver),
        "Last working day": in_full(ago(age + pen.dice.randint(1, 3))),
        "Reason": say("form.why"),
        "HR reference": pen.dice.code("HR-26-0###"),
        "Mailbox": say("form.mailbox"),
        "Files handed over": say("form.files"),
        "Filled in by": call["caller"],
    }
    rows = ["| Entry | Details |", "|---|---|", *(f"| {label} | {it} |" for label, it in entries.items())]
    titles, own = WORDS.wordings["form.title"], len(office.company.name)  # A company has one such form.
    content = "\n\n".join(
        [f"# {titles[own % len(titles)]}", office.company.name, "\n".join(rows), say("form.closing")]
    )
    layout = LAYOUTS[own % len(LAYOUTS)]
    pen.scribe.attach("document", call, name="Leaver form", layout=layout, content=content, created=ago(age))
