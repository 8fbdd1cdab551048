"""What happens during a day on the service desk."""

from . import instructions, news, phone, problems

EVENTS = (*news.EVENTS, *phone.EVENTS, *problems.EVENTS, *instructions.EVENTS)
