"""A scripted model in each of its parts. What it writes goes through the same probe and repair."""

import json

import pytest

from compbench.agents.model import Model
from compbench.errors import ServerError
from compbench.factory.assistant import Assistant
from compbench.factory.build import make, slots
from compbench.factory.drafting import Difficulty
from compbench.factory.knowledge import Wording, intents
from compbench.task.packs.format import read_pack

LIMITS = {"prompt_tokens": 32_000, "reply_tokens": 9, "temperature": None, "timeout": 20}


@pytest.fixture
def assisted(model_server):
    def build(reply_to, intent=None, rewords=False, probes=False, teaches=False, seed=7):
        model_server.reply_to = lambda request: reply_to(request["messages"][-1]["content"])
        assistant = Assistant(
            Model(name="m", base_url=model_server.url, **LIMITS), intent, rewords, probes, teaches
        )
        return make(slots(1, seed, "train", Difficulty(), assistant)[0], assistant)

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


def test_the_draw_depends_on_the_models_name_and_not_on_its_address():
    def drawn(name, port):
        model = Model(name=name, base_url=f"http://127.0.0.1:{port}/v1", **LIMITS)
        return slots(2, 7, "train", Difficulty(), Assistant(model, None, True, False, False))

    assert drawn("m", 8000) == drawn("m", 8080) != drawn("n", 8000)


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
        {"No deliverable's value is a code that the protocol carries."},
    )


def test_a_faithful_rewording_stays_even_where_the_values_were_drawn_again(assisted):
    def apologise(text):
        return "Sorry to bother you.\n" + text.partition("\n\n")[2]

    redrawn = set()
    for made in (assisted(apologise, rewords=True, seed=seed) for seed in range(10)):
        assert made.task.papers.texts["ticket"].startswith("Sorry to bother you.")
        redrawn.add(bool(made.drafts[-1][0]))
        if len(redrawn) == 2:
            break
    assert redrawn == {True, False}


def test_a_rewording_that_loses_a_fact_is_undone(assisted):
    careless = assisted(lambda _: "Please see to it.", rewords=True)
    assert "missing evidence" in {defect.kind for found in careless.drafts[-1] for defect in found}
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
    with pytest.raises(ServerError, match="no list of complaints"):
        assisted(lambda _: "Looks fine.", probes=True)


def test_a_teachers_failure_is_no_demonstration(compbench, model_server, tmp_path):
    model_server.replies = ["DONE"]
    model = ("--model", "m", "--base-url", model_server.url, "--teach")
    tally = json.loads(
        compbench("factory", "build", "--count", 1, *model, "--out", tmp_path, "--json").stdout
    )
    assert (tally["tasks"], tally["demonstrations"], len(read_pack(tmp_path)[1])) == (1, 0, 1)
    assert model_server.requests[0]["tools"]
