from concurrent.futures import ThreadPoolExecutor

from compbench.world.company import companies
from compbench.world.filler import company_world


def test_a_burst_of_episodes_builds_a_company_once():
    never_built = companies()["alderway"].model_copy(update={"name": "Burst & Sons"})
    with ThreadPoolExecutor(4) as threads:
        worlds = list(threads.map(company_world, [never_built] * 4))
    assert len(set(map(id, worlds))) == 1
