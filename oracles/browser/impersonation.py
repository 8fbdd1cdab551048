"""Seeing the application as someone else."""

from compbench.oracles.browser.clerk import Clerk


def impersonate(clerk: Clerk, name: str) -> None:
    *_, user_menu = clerk.screen.one("banner").all("button")
    clerk.click(user_menu, f'Open the user menu, "{user_menu.name}".')
    clerk.click(clerk.screen.one("link", "Impersonate user"), 'Follow the link "Impersonate user".')
    clerk.enter("User", name)
    clerk.press("Impersonate")
