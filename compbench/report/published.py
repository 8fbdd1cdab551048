"""Other people's figures, from the benchmark that compbench follows."""

from compbench.report.format import Published

_PAPERS = "arXiv 2403.07718 and 2407.05291"

PUBLISHED = [
    Published(who="GPT-4o", success={1: 0.427, 2: 0.03, 3: 0}, source=_PAPERS),
    Published(who="GPT-4o with vision", success={1: 0.418, 2: 0.038, 3: 0}, source=_PAPERS),
    Published(who="Claude 3.5 Sonnet", success={1: 0.564, 2: 0.391, 3: 0.004}, source="AgentLab's journal"),
    Published(who="People", success={2: 0.939, 3: 0.939}, source=_PAPERS),
    Published(who="People, planning", success={2: 1, 3: 0.875}, source=_PAPERS),
    Published(who="People, retrieval", success={2: 1, 3: 1}, source=_PAPERS),
    Published(who="People, reasoning", success={2: 0.846, 3: 1}, source=_PAPERS),
    Published(who="People, memory", success={2: 0.917, 3: 0.917}, source=_PAPERS),
    Published(who="People, infeasible", success={2: 1, 3: 0.875}, source=_PAPERS),
]
