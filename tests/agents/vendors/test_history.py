"""Long episodes: the budget, the cache and what a model remembers."""

import pytest

from compbench.agents.model import ModelRefusal
from compbench.agents.vendors.history import NO_ROOM, WARNING
from tests.agents.vendors.replays import computer
from tests.agents.vendors.servers import batch, call

DONE, BUDGET = ["DONE"], 24_000
TURNS = {
    "anthropic": [call("query", table="Users")],
    "anthropic-computer": [computer("wait", duration=1), computer("screenshot")],
    "openai-computer": [batch({"type": "wait"})],
}


@pytest.mark.parametrize("api", TURNS)
def test_a_full_conversation_starts_afresh_with_the_notes_after_a_warning(plays, server_for, api):
    server = server_for(api)
    server.notes = "Cost centre CC-2039."
    script = [*(["Going on.", *TURNS[api]] for _ in range(20)), DONE]
    trace, _ = plays(api, script, server=server, prompt_tokens=BUDGET)
    first, second, *_ = server.openings()
    assert trace.result.steps == 21
    assert max(tokens for tokens, _, _ in server.usages) <= BUDGET
    assert second.startswith(first)
    assert "# Your notes\nCost centre CC-2039.\n\n# Your latest calls\n" in second
    assert "You said: Going on." in second
    assert "<lasting>Cost centre CC-2039.</lasting>" in [step.notes for step in trace.steps]

    fresh = [place for place, it in enumerate(server.requests) if len(it.get("input") or it["messages"]) == 1]
    assert [WARNING in server.told(place - 1) for place in fresh[1:]] == [True] * (len(fresh) - 1)
    assert len(fresh) <= 5
    for place, (_, read, _) in enumerate(server.usages):
        assert place in fresh or read == server.usages[place - 1][0]
    assert trace.result.cached_tokens == sum(read for _, read, _ in server.usages)
    stored = (step.usage.cache_write_tokens for step in trace.steps if step.usage)
    assert sum(stored) == sum(written for _, _, written in server.usages)


def test_results_that_would_overfill_it_are_cut_and_the_last_ones_are_carried_over(plays):
    script = [TURNS["anthropic"] * 30, [call("describe", table="Users")], DONE]
    trace, server = plays("anthropic", script, prompt_tokens=BUDGET)
    texts = [result["content"][0]["text"] for result in server.results(1)]
    assert (texts[0], texts[-1].endswith(NO_ROOM)) == (trace.steps[1].result, True)
    assert WARNING in server.told(1)
    assert server.openings()[1].endswith(trace.steps[31].result)
    assert max(tokens for tokens, _, _ in server.usages) <= BUDGET


def test_no_request_has_more_pictures_than_anthropic_takes(plays):
    looks = [computer("wait", duration=1), *[computer("screenshot")] * 9]
    _, server = plays("anthropic-computer", [*[looks] * 12, DONE], prompt_tokens=900_000, picture_width=100)
    assert len(server.openings()) == 2


def test_notes_that_are_too_long_are_cut_and_the_model_is_told(plays):
    _, server = plays("anthropic", [[call("keep_notes", notes="x" * 9000)], DONE])
    assert server.told() == "Only the first 8,000 bytes are kept."


def test_a_budget_that_is_too_small_says_what_would_do(plays):
    with pytest.raises(ModelRefusal, match=r"Raise --prompt-tokens to [\d,]+\.") as refusal:
        plays("anthropic", [DONE], prompt_tokens=4000)
    enough = int(str(refusal.value).split()[-1].strip(".").replace(",", ""))
    assert plays("anthropic", [DONE], prompt_tokens=enough)[0].result.status == "finished"
