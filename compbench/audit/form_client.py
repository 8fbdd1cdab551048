"""An HTTP client in a browser's place. It sends only the forms that its page has, as they were shown."""

from collections.abc import Iterator
from typing import Self
from urllib.error import HTTPError
from urllib.parse import urlencode, urljoin
from urllib.request import ProxyHandler, build_opener

from bs4 import BeautifulSoup, Tag

_DIRECT = build_opener(ProxyHandler({}))


class FormClient:
    def __init__(self, root: str) -> None:
        """`root` is what precedes the path of each page."""
        self.root = root
        self.confirmed = ""
        """The words of the dialog that the last press went through."""

    def open(self, path: str) -> Self:
        return self._load(self.root + path)

    def press(self, label: str, /, **typed: str | list[str]) -> Self:
        """Type into a button's form and send it. A button that opens a dialog stands for the dialog's."""
        buttons = (each for each in self.page.select("button") if each.get("aria-label", each.text) == label)
        if not (button := next(buttons, None)):
            raise LookupError(f"{self.url.removeprefix(self.root)} has no button “{label}”.")
        owner = button.get("data-dialog") or button.get("form")
        form = self.page.select_one(f"form#{owner}, #{owner} form") if owner else button.find_parent("form")
        assert form
        self.confirmed = form.text if button.has_attr("data-dialog") else ""
        url = urljoin(self.url, str(button.get("formaction") or form.get("action", "")))
        kept = [(name, text) for name, text in _filled(form) if name not in typed]
        return self._load(url, urlencode([*kept, *typed.items()], doseq=True).encode())

    @property
    def alert(self) -> str:
        return " ".join(word for each in self.page.select("[role=alert]") for word in each.text.split())

    @property
    def fields(self) -> dict[str, str]:
        return dict(_filled(self.page))

    def _load(self, url: str, body: bytes | None = None) -> Self:
        try:
            response = _DIRECT.open(url, body)
        except HTTPError as refusal:  # a page like any other
            response = refusal
        with response:
            self.url: str = response.url
            html = response.read().decode()
        # The menu is most of a page, and parsing it most of the time.
        self.page = BeautifulSoup(html[html.index("<main>") :], "html.parser")
        return self


def _filled(form: Tag) -> Iterator[tuple[str, str]]:
    for control in form.select("[name]"):
        name = str(control["name"])
        if control.name == "textarea":
            yield name, control.text
        elif control.name == "select":
            option = control.find(selected=True) or control.find_all("option")[0]
            yield name, str(option.get("value", option.text))
        elif control.get("type") not in ("checkbox", "radio") or control.has_attr("checked"):
            yield name, str(control.get("value", ""))
