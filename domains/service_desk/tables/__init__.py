"""The service desk's tables, as declared. A company relabels and rearranges them."""

from .catalog import CATALOG_ITEM, REQUEST, REQUESTED_ITEM
from .property import ASSET, EXPENSE, HARDWARE, MODEL
from .service import CHANGE, INCIDENT, PROBLEM

TABLES = (MODEL, HARDWARE, ASSET, EXPENSE, PROBLEM, CHANGE, INCIDENT, CATALOG_ITEM, REQUEST, REQUESTED_ITEM)
