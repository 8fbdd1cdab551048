"""The people, places and tickets that every company has."""

from compbench.authoring import Filler

from . import organisation
from .staff import hire
from .tickets import tickets


def populate(filler: Filler) -> None:
    company, dice = filler.company, filler.dice
    locations = filler.add("location", organisation.locations(dice("location")))
    departments = filler.add("department", organisation.departments(dice("department"), locations))
    groups = filler.add("group", organisation.groups(dice("group"), company.mail_domain))
    staff = hire(dice("user"), company, locations, departments, groups)
    filler.add("user", staff.users)
    filler.add("ticket", tickets(dice("ticket"), staff))
