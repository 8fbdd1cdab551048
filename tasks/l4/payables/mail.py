"""Writing the mail of the payables desk."""

from collections.abc import Mapping
from datetime import datetime

from compbench.authoring import TODAY, Clue, Drafted, Pen


def write(
    pen: Pen,
    meaning: str,
    sender: Drafted | str,
    sent: datetime,
    facts: Mapping[str, object],
    reply_to: Clue | None = None,
) -> Clue:
    """A message from a colleague or an outside address. The clue is the paragraph that has the meaning."""
    dice, voice, company = pen.dice, pen.voice, pen.scribe.world.company
    side = "inside" if isinstance(sender, Drafted) else "outside"
    address = f"{sender} <{sender['email']}>" if isinstance(sender, Drafted) else sender
    name = address.partition(" <")[0]
    facts = {**facts, "name": name, "first": name.split()[0]}
    point, thread = voice.template(f"{meaning}.text"), reply_to and reply_to.record
    is_chatty = meaning != "out_of_office"
    paragraphs = [
        voice.template(f"{side}.greeting"),
        *([voice.template(f"{side}.opening")] if is_chatty and dice.chance(0.4) and not thread else []),
        point,
        *([voice.template(f"{side}.aside")] if is_chatty and dice.chance(0.5) else []),
        f"{voice.template(f'{side}.farewell')}\n{voice.template(f'{side}.signature')}",
    ]
    subject = "" if thread else voice.template(f"{meaning}.subject")
    message = pen.scribe.add(
        "mail",
        sender=address,
        recipient=f"payables@{company.mail_domain}",
        subject=lambda: f"Re: {thread.shown('subject')}" if thread else subject.format_map(facts),
        sent=sent,
        unread=sent.date() == TODAY,
        thread=thread,
        body=lambda: "\n\n".join(paragraphs).format_map(facts),
    )
    return Clue(message, lambda: point.format_map(facts))
