"""What happens during a day on the service desk."""

from . import instructions, news, phone, problems, records

EVENTS = (*news.EVENTS, *phone.EVENTS, *problems.EVENTS, *records.EVENTS, *instructions.EVENTS)
