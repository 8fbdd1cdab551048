"""Every menu entry of every company, and one link of each kind that their pages hold."""

import re
from html import unescape

import httpx
import pytest

from compbench.world.company import companies

LINK = re.compile(r' (?:href|data-go|src)="(/[^"]*)"')
EMPTY = re.compile('class="(?:card )?empty"')


def kind(link):
    """Without record ids and query values. The session's key, after /s/, may begin as an id does."""
    return re.sub(r"(?<=/)(?<!^/s/)\d+\b|=[^&]*", "", link)


@pytest.mark.parametrize("key", companies())
def test_no_link_is_dead_and_no_menu_entry_is_empty(serve, key):
    session, url = serve(key)
    company, site = session.world.company, httpx.URL(url).path
    root = site + "/frame" * company.look.framed
    modules = {root + path for path in company.trails}
    pending, kinds, found = [f"{root}/search?q=office", *sorted(modules), f"{site}/"], set(), set()
    with httpx.Client(base_url=url.removesuffix(site), trust_env=False) as client:
        while pending:
            page = client.get(link := pending.pop())
            assert page.status_code == 200, link
            assert not (link in modules - {f"{root}/cart"} and EMPTY.search(page.text)), link
            for link in sorted(set(map(unescape, LINK.findall(page.text))) - found):
                found.add(link)
                if link not in modules and kind(link) not in kinds:
                    kinds.add(kind(link))
                    pending.append(link)
    assert modules <= found
    assert {f"{root}/{page}/" for page in ("incident", "catalog", "article", "report", "dashboard")} <= kinds
