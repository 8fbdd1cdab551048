"""Each family's tickets, and the protocol that they rely on."""

from . import balance_workload, onboard

FAMILIES = (balance_workload.FAMILY, onboard.FAMILY)
PROTOCOLS = tuple(family.protocol for family in FAMILIES)
