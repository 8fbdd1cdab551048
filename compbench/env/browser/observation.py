"""BrowserGym's view of the page. Requests go out early, so that the browser and Python work at once."""

import base64
import io
from collections.abc import Iterator

import numpy as np
from browsergym.core.observation import extract_dom_extra_properties, pop_bids_from_attribute
from numpy.typing import NDArray
from PIL import Image

from . import Observe
from .protocol import Json, Request
from .tab import Tab, returned
from .tabs import Tabs

_MARK = "browsergym_id_"


def observe(tabs: Tabs, mode: Observe) -> Json:
    tab = tabs.active
    headings = [each.start("heading") for each in tabs.open]
    marking = tab.start("mark")
    if mode == "text":
        page: Json = {"axtree_object": _merged_tree(*_request_trees(tab))}
    else:
        page = _everything(tab) if mode == "full" else {"screenshot": _pixels(_request_screenshot(tab))}
    focused_bid = returned(marking)
    if mode != "screenshot":
        page["focused_element_bid"] = focused_bid
    urls, titles = zip(*map(returned, headings), strict=True)
    index = tabs.open.index(tab)
    all_tabs = {"open_pages_urls": urls, "open_pages_titles": titles}
    return {**all_tabs, "active_page_index": np.asarray([index]), "url": urls[index], **page}


def _everything(tab: Tab) -> Json:
    measuring = tab.start("measure")
    screenshot = _request_screenshot(tab)
    returned(measuring)
    snapshot = tab.send(
        "DOMSnapshot.captureSnapshot", computedStyles=[], includeDOMRects=True, includePaintOrder=True
    )
    trees = _request_trees(tab)
    dom = snapshot.result()
    pop_bids_from_attribute(dom, "aria-roledescription")
    pop_bids_from_attribute(dom, "aria-description")
    return {
        "dom_object": dom,
        "extra_element_properties": extract_dom_extra_properties(dom, scale_factor=1.0),
        "screenshot": _pixels(screenshot),
        "axtree_object": _merged_tree(*trees),
    }


def _request_screenshot(tab: Tab) -> Request:
    return tab.send("Page.captureScreenshot", format="png", optimizeForSpeed=True)


def _pixels(screenshot: Request) -> NDArray[np.uint8]:
    image = Image.open(io.BytesIO(base64.b64decode(screenshot.result()["data"])))
    return np.array(image if image.mode == "RGB" else image.convert("RGB"))


def _request_trees(tab: Tab) -> tuple[Request, list[tuple[Request, Request]]]:
    """Ask for the page's accessibility tree, and for each inner frame's tree and element."""
    frames = tab.send("Page.getFrameTree")
    outer = tab.send("Accessibility.getFullAXTree")
    return outer, [
        (tab.send("Accessibility.getFullAXTree", frameId=frame), tab.send("DOM.getFrameOwner", frameId=frame))
        for frame in _inner_frames(frames.result()["frameTree"])
    ]


def _inner_frames(frame_tree: Json) -> Iterator[str]:
    for child in frame_tree.get("childFrames", ()):
        yield child["frame"]["id"]
        yield from _inner_frames(child)


def _merged_tree(outer: Request, inner: list[tuple[Request, Request]]) -> Json:
    nodes = _nodes(outer)
    for tree, owner in inner:
        framed, element = _nodes(tree), owner.result()["backendNodeId"]
        for node in nodes:
            if node.get("backendDOMNodeId") == element and node["role"]["value"] == "Iframe":
                node["childIds"].append(framed[0]["nodeId"])
        nodes += framed
    return {"nodes": nodes}


def _nodes(tree: Request) -> list[Json]:
    """A frame's nodes with their bids, less the InlineTextBox nodes, which repeat their parent's text."""
    nodes = tree.result()["nodes"]
    repeats = {node["nodeId"] for node in nodes if node["role"]["value"] == "InlineTextBox"}
    kept = [node for node in nodes if node["nodeId"] not in repeats]
    for node in kept:
        node["childIds"] = [child for child in node["childIds"] if child not in repeats]
        if "description" in node and not _move_mark(node["description"], node):
            del node["description"]
        for found in node.get("properties", ()):
            if found["name"] == "roledescription" and not _move_mark(found["value"], node):
                node["properties"].remove(found)
                break
    return kept


def _move_mark(description: Json, node: Json) -> bool:
    """Move the bid from a description to its node, and say whether the page's own text is left."""
    if description["value"].startswith(_MARK):
        node["browsergym_id"], _, description["value"] = description["value"][len(_MARK) :].partition(" ")
    return bool(description["value"])
