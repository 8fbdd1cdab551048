"""What happens during a day on the service desk."""

from . import instructions, news, problems

EVENTS = (*news.EVENTS, *problems.EVENTS, *instructions.EVENTS)
