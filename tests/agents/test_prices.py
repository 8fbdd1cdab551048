import socket
from decimal import Decimal

import pytest
from genai_prices import Usage as Counts
from genai_prices import calc_price
from hypothesis import given
from hypothesis import strategies as st

from compbench.agents.model import Model
from compbench.agents.price_list import listing_of
from compbench.agents.prices import Prices, dollars, priced, read_prices, repriced
from compbench.agents.usage import Usage, summed
from compbench.errors import UsageError
from compbench.runs.format import Settings
from compbench.runs.results import total

PRICES = Prices(input=3, output=15, cached_input=0.3, cache_write=3.75)
TIERED = Model(name="claude-sonnet-4-5", base_url="https://api.anthropic.com")
"""Its prices rise above 200,000 tokens in a request."""


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    monkeypatch.setattr(socket, "socket", None)
    monkeypatch.setattr(socket, "getaddrinfo", None)


def used(prompt=1000, completion=100, **more):
    return Usage(prompt_tokens=prompt, completion_tokens=completion, seconds=1, **more)


def listed(model, prompt, completion, cached=0, written=0):
    counts = Counts(
        input_tokens=prompt, output_tokens=completion, cache_read_tokens=cached, cache_write_tokens=written
    )
    return pytest.approx(float(calc_price(counts, model.name, provider_api_url=model.base_url).total_price))


def test_each_kind_of_token_has_its_price_and_those_of_the_cache_default_to_the_inputs():
    usage = used(1_000_000, 100_000, cached_tokens=600_000, cache_write_tokens=200_000)
    assert priced(usage, PRICES, None).cost == pytest.approx(0.6 + 0.18 + 0.75 + 1.5)
    assert priced(usage, Prices(input=3, output=15), None).cost == pytest.approx(4.5)
    assert priced(usage, Prices(input=3, output=15, cached_input=0), None).cost == pytest.approx(2.7)


def test_a_stated_cost_comes_first_then_the_users_prices_and_then_the_list():
    free = Prices(input=0, output=0)
    bills = [priced(used(cost=7), free, TIERED), priced(used(), free, TIERED), priced(used(), None, TIERED)]
    assert [bill.cost for bill in bills] == [7, 0, listed(TIERED, 1000, 100)]
    assert [bill.priced_by for bill in bills[:2]] == ["stated", "--prices"]
    assert bills[2].priced_by.startswith("genai-prices ")
    assert bills[2].priced_by.endswith(": anthropic/claude-sonnet-4-5")


def test_tokens_that_are_stated_to_be_free_are_of_unknown_cost():
    assert priced(used(cost=0), None, None).cost is None
    assert priced(used(cost=0), PRICES, None) == priced(used(), PRICES, None)


@pytest.mark.parametrize(
    "usage", [used(None), used(completion=None), used(-1), used(10, cached_tokens=11), used(10**400)]
)
def test_counts_that_are_missing_or_impossible_have_no_cost(usage):
    assert [priced(usage, PRICES, None).cost, priced(usage, None, TIERED).cost] == [None, None]


@pytest.mark.parametrize(
    "url",
    [
        "http://127.0.0.1:8000/v1",
        "https://llm.example.org/v1",
        "https://api.openai.com.example.org/v1",
        "https://gateway.example.org/https://api.openai.com/v1",
    ],
)
def test_a_model_on_another_server_gets_no_hosted_price(url):
    assert listing_of(Model(name="gpt-4o", base_url="https://api.openai.com/v1"))
    assert listing_of(Model(name="gpt-4o", base_url=url)) is None


def test_nor_does_one_that_its_user_runs_on_rented_machines():
    from genai_prices.data import providers

    url, (modal,) = "https://me--vllm.modal.run/v1", (it for it in providers if it.id == "modal")
    name = next(it.id for it in modal.models if it.is_match(it.id))
    assert calc_price(Counts(input_tokens=1000), name, provider_api_url=url).total_price > Decimal(0)
    assert listing_of(Model(name=name, base_url=url)) is None


@pytest.mark.parametrize("name", ["my-own-tuning", "text-embedding-3-small"])
def test_a_model_without_listed_prices_for_both_directions_has_none(name):
    assert listing_of(Model(name=name, base_url="https://api.openai.com/v1")) is None


def test_the_provider_follows_from_the_address():
    urls = ["https://me.openai.azure.com/openai/v1?api-version=1", "https://API.OpenAI.com:443/v1"]
    sources = [listing_of(Model(name="gpt-4o", base_url=url)).source for url in urls]
    assert [source.rpartition(" ")[2] for source in sources] == ["azure/gpt-4o", "openai/gpt-4o"]


def test_a_service_tier_has_its_own_price():
    usual = Model(name="gpt-5", base_url="https://api.openai.com/v1")
    flex = usual.model_copy(update={"extra_body": '{"service_tier": "flex", "top_p": 1}'})
    assert 0 < priced(used(), None, flex).cost < priced(used(), None, usual).cost


def test_tiers_go_by_the_request_and_not_by_the_sum():
    settings, one = Settings(model=TIERED), used(150_000)
    each = priced(one, None, TIERED).cost
    assert total([one, one, one], settings).cost == pytest.approx(3 * each)
    assert total([summed([one] * 3)], settings).cost == pytest.approx(3 * each)
    assert total([used(450_000, 300)], settings).cost == listed(TIERED, 450_000, 300) != 3 * each


@given(*[st.integers(0, 60_000)] * 3, st.integers(1, 500))
def test_a_sum_below_every_tier_costs_what_the_library_says(fresh, cached, written, requests):
    usage = used(
        fresh + cached + written, cached_tokens=cached, cache_write_tokens=written, requests=requests
    )
    assert priced(usage, None, TIERED).cost == listed(TIERED, usage.prompt_tokens, 100, cached, written)


def test_a_sum_with_a_part_missing_is_unknown():
    whole = total([used(cost=1), used(), None], Settings())
    assert (whole.prompt_tokens, whole.cost, whole.priced_by) == (2000, None, None)
    whole = total([used(), used(None, None, cost=1)], Settings(prices=PRICES))
    assert (whole.prompt_tokens, whole.cost, whole.priced_by) == (None, 1.0045, "--prices + stated")
    assert total([None], Settings(prices=PRICES)) is None


def test_steps_that_an_earlier_reply_paid_for_leave_its_cost_as_stated():
    for settings in (Settings(), Settings(prices=PRICES)):
        whole = total([used(cost=0.5, cached_tokens=9), used(0, 0), used(cost=0.25)], settings)
        assert (whole.cost, whole.priced_by, whole.cached_tokens, whole.seconds) == (0.75, "stated", 9, 3)
    assert total([used(0, 0)], Settings()).cost is None
    assert total([used(0, 0)], Settings(prices=PRICES)).cost == 0


def test_other_prices_replace_all_but_a_stated_cost():
    bills = [priced(usage, None, TIERED) for usage in (used(), used(cost=7))]
    assert [repriced(bill, Prices(input=1000, output=0)).cost for bill in bills] == [1, 7]


def test_prices_are_read_in_any_order_and_written_back():
    assert read_prices("output=$15, cache-write=3.75,input = 3,cached_input=.3") == PRICES
    assert read_prices(str(PRICES)) == PRICES


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("3,15", "does not name each price once"),
        ("", "does not name each price once"),
        ("input=3,output=1,input=4", "does not name each price once"),
        ("input=0,5,output=1", "does not name each price once"),
        ("input=3", "'output' is missing"),
        ("input=3,outptu=1", "'outptu' is no kind of token"),
        *((f"input={it},output=1", "'input' is no number from 0") for it in ("-1", "nan", "inf", "three")),
    ],
)
def test_wrong_prices_are_refused_with_their_cause(text, cause):
    with pytest.raises(UsageError, match=cause):
        read_prices(text)


def test_a_small_cost_is_never_shown_as_nothing():
    shown = map(dollars, [0, 0.0000123456, 0.1, 0.12345, 0.9996, 1234.567])
    assert list(shown) == ["$0.00", "$0.0000123", "$0.10", "$0.123", "$1.00", "$1,234.57"]
