"""The clock, which never moves, so that a seed means the same instance on any day."""

from datetime import datetime

NOW = datetime(2026, 3, 16, 9, 30)
TODAY = NOW.date()
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
