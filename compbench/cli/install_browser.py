from compbench.env.browser import install


def install_browser() -> None:
    """Get a Chromium, unless there is one already.

    Example: compbench install-browser
    """
    print(f"compbench will use {install.install_browser()}")
