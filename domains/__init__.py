"""The built-in domains, and the companies that have them."""

from pathlib import Path

COMPANIES = Path(__file__).with_name("companies")
FACTORY = Path(__file__).with_name("service_desk") / "factory"
"""What the task factory knows of the default domain."""
