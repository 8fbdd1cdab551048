"""Seeing the application as someone else."""

from compbench.oracles.browser.driver import Driver


def impersonate(driver: Driver, name: str) -> None:
    *_, user_menu = driver.screen.one("banner").all("button")
    driver.click(user_menu, f'Open the user menu, "{user_menu.name}".')
    driver.click(driver.screen.one("link", "Impersonate user"), 'Follow the link "Impersonate user".')
    driver.enter("User", name)
    driver.press("Impersonate")
