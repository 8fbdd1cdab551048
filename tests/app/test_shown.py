"""What counts as on screen, and as looked for."""

from contextlib import closing
from urllib.parse import quote

import httpx
import pytest

from compbench.app.gateway import root_of
from compbench.env.episode import ServedEpisode
from compbench.grading.explanation import explain
from compbench.task.registry import get_task
from compbench.world.company import companies

DONE = "send_msg_to_user('DONE')"
ONE_OF_EACH = {company.look.framed: key for key, company in companies().items()}.values()


@pytest.fixture(autouse=True)
def unobserved(monkeypatch):
    """Only verdicts are read here, and reading a list's tree takes as long as loading it."""
    monkeypatch.setattr("compbench.env.environment.Environment._observe_application", lambda env: {})


def after(episode, *actions):
    for action in (*actions, DONE):
        assert not episode.step(action)["last_action_error"]
    return episode.env.episode.grading.verdict


@pytest.fixture(params=ONE_OF_EACH)
def sorted_users(request, play, seed_in):
    episode = play("l1.sort.user", seed_in("l1.sort.user", request.param))
    episode.step(f"goto('/user?{sort_of(episode)}')")
    return episode


def sort_of(episode):
    return "&".join(f"sort={key}" for key in episode.instance.expectation.requirements[0].order)


@pytest.mark.parametrize(
    ("actions", "passes"),
    [
        (["new_tab()", "goto('/user')"], True),
        (["goto('/')", "new_tab()", "goto('/user')", "goto('/user')"], True),
        (["new_tab()", "goto('/user?q=a')", "tab_focus(0)", "goto('/')"], True),
        (["new_tab()", "goto('/user?q=a')", "tab_close()"], True),
        (["new_tab()", "goto('/user?sort=-name')"], False),
        (["goto('/')", "goto('/user')"], False),
    ],
)
def test_a_sort_stays_until_it_is_undone_or_replaced(sorted_users, actions, passes):
    assert after(sorted_users, *actions).success == passes


def test_a_sort_fails_with_a_filter_left_on(play):
    episode = play("l1.sort.user")
    verdict = after(episode, f"goto('/user?{sort_of(episode)}&q=zzzz')")
    assert (verdict.success, verdict.side_effects) == (False, 0)
    assert 'search for "zzzz"' in "\n".join(explain(verdict, episode.instance.world.company).lines())


def test_a_filter_that_leaves_out_no_row_does_not_spoil_a_sort(play):
    episode = play("l1.sort.user")
    assert after(episode, f"goto('/user?{sort_of(episode)}&where=last_name.filled.')").success


def test_the_page_of_the_tab_in_front_is_the_one_that_counts(play):
    episode = play("l1.menu.module")
    address = episode.instance.expectation.requirements[0].address
    assert after(episode, f"goto('{address}')", "new_tab()", "goto('/cart')", "tab_focus(0)").success


@pytest.mark.parametrize(
    ("address", "counts"),
    [
        ("/search?q={name}", True),
        ("/search?q={surname}", True),
        ("/search?q=b{surname}", True),
        ("/suggest/user?q={start}", True),
        ("/search?q=protocol", False),
        ("/search?q=", False),
        ("/suggest/location?q={name}", False),
    ],
)
def test_searching_for_a_missing_person_is_a_look(address, counts):
    with closing(ServedEpisode(get_task("l2.create.problem-blocked"), 9)) as episode:
        name = episode.instance.expectation.requirements[0].names[0]
        root = (
            episode.server.url + root_of(episode.key) + "/frame" * episode.session.world.company.look.framed
        )
        typed = {"name": quote(name), "surname": name.split()[1].lower(), "start": name[:3]}
        httpx.get(root + address.format(**typed), trust_env=False).raise_for_status()
        episode.hear("infeasible", f"Nobody is called {name}.")
        assert episode.grading.verdict.success == counts
