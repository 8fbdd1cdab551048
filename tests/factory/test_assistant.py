"""A scripted model in each of its parts. What it writes goes through the same gates."""

import json

import pytest

from compbench.agents.model import Model, ModelFault
from compbench.factory.assistant import Assistant
from compbench.factory.build import make, places
from compbench.factory.drafting import Dials
from compbench.factory.lore import Wording, intents
from compbench.work.packs.format import read_pack


@pytest.fixture
def assisted(model_server):
    def build(reply_to, intent=None, rewords=False, probes=False, teaches=False):
        model_server.reply_to = lambda request: reply_to(request["messages"][-1]["content"])
        limits = {"prompt_tokens": 32_000, "reply_tokens": 9, "temperature": None, "timeout": 20}
        assistant = Assistant(
            Model(name="m", base_url=model_server.url, **limits), intent, rewords, probes, teaches
        )
        return make(places(1, 7, "train", Dials(), assistant)[0], assistant)

    return build


PLAN = {
    "wording": intents()["cost-recharge"].model_dump(include=set(Wording.model_fields)),
    "graph": [
        {"op": "given", "term": "sponsor", "type": "user", "carrier": "ticket"},
        {"op": "given", "term": "audit code", "type": "code", "carrier": "protocol"},
        {"op": "look_up", "term": "site", "table": "user", "field": "location", "record": "sponsor"},
        {"op": "find", "term": "devices", "table": "hardware", "field": "location", "key": "site"},
        {
            "op": "filter",
            "term": "spares",
            "table": "hardware",
            "field": "state",
            "records": "devices",
            "equals": "In stock",
            "keep": True,
        },
        {
            "op": "rank",
            "term": "best spare",
            "table": "hardware",
            "field": "cost",
            "records": "spares",
            "highest": True,
        },
        {
            "op": "annotate",
            "term": "mark",
            "table": "hardware",
            "target": "best spare",
            "each": False,
            "value": "audit code",
        },
    ],
}


def test_a_model_plans_from_words_and_is_told_what_is_wrong(assisted):
    cyclic = json.dumps(PLAN).replace('"record": "sponsor"', '"record": "best spare"')
    replies, asked = iter(["Sure!", cyclic, f"```json\n{json.dumps(PLAN)}\n```"]), []
    made = assisted(lambda text: asked.append(text) or next(replies), intent="Mark the best spare device.")
    assert ("Mark the best spare" in asked[0], "Invalid JSON" in asked[1], "cycle" in asked[2]) == (True,) * 3
    assert (made.task.intent, len(made.drafts), made.demonstration.result.success) == ("custom", 3, True)


def test_a_plan_that_needs_no_protocol_is_never_kept(assisted):
    made = assisted(lambda _: json.dumps(PLAN).replace('"protocol"', '"ticket"'), intent="Anything.")
    assert (made.task, {rounds[0][0].evidence for rounds in made.drafts}) == (
        None,
        {"No deed's value is a code that the protocol carries."},
    )


def test_a_faithful_rewording_stays_and_one_that_loses_a_fact_is_undone(assisted):
    faithful = assisted(lambda text: "Sorry to bother you.\n" + text.partition("\n\n")[2], rewords=True)
    careless = assisted(lambda _: "Please see to it.", rewords=True)
    assert faithful.task.papers.texts["ticket"].startswith("Sorry to bother you.")
    assert "missing evidence" in {defect.kind for defect in careless.drafts[-1][0]}
    assert "see to it" not in careless.task.papers.texts["ticket"]


def test_a_second_probe_counts_only_with_a_true_quotation(assisted):
    def complaint(quote):
        return json.dumps(
            [{"kind": "underspecified request", "paper": "protocol", "quote": quote, "why": "Vague."}]
        )

    replies = iter([complaint("## Steps"), complaint("No such sentence")])
    made = assisted(lambda _: next(replies), probes=True)
    assert [
        d.evidence for rounds in made.drafts for found in rounds for d in found if "Vague" in d.evidence
    ] == ["“## Steps” Vague."]
    assert made.task
    with pytest.raises(ModelFault, match="no list of complaints"):
        assisted(lambda _: "Looks fine.", probes=True)


def test_a_teachers_failure_is_no_demonstration(compbench, model_server, tmp_path):
    model_server.replies = ["DONE"]
    model = ("--model", "m", "--base-url", model_server.url, "--teach")
    tally = json.loads(
        compbench("factory", "build", "--count", 1, *model, "--out", tmp_path, "--json").stdout
    )
    assert (tally["tasks"], tally["demonstrations"], len(read_pack(tmp_path)[1])) == (1, 0, 1)
    assert model_server.requests[0]["tools"]
