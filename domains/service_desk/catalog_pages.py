"""The service catalog, the cart and checkout."""

from dataclasses import replace
from typing import Any
from urllib.parse import urlencode
from zlib import crc32

from starlette.responses import Response

from compbench.app.pages import stale
from compbench.app.pages.lists import Paging
from compbench.app.rendering import templates_of
from compbench.app.visit import Visit, get, post, status_of
from compbench.authoring import Invalid, Refused, where
from compbench.world import values
from compbench.world.do_action import acting, read_arguments, require
from compbench.world.selection import count, select
from compbench.world.world import NotFound

from .actions import orders
from .order_forms import options_of
from .tables.catalog import CATALOG_CATEGORIES, DELIVERY

PAGE_SIZE = 12
MAX_CART = 20

_template = templates_of(__package__).get_template


def browse(visit: Visit) -> Response:
    category, text = visit.parameter("category"), visit.parameter("q")
    query = replace(where("catalog_item", **{"category": category} if category else {}), search=text)
    paging = Paging(visit, count(visit.world, query), PAGE_SIZE)
    items = select(visit.world, query, limit=PAGE_SIZE, offset=paging.offset)
    asked: dict[str, Any] = {"categories": CATALOG_CATEGORIES, "category": category, "text": text}
    page = _template("catalog.html")
    return visit.show(page, "Service catalog", items=items, paging=paging, cart=_cart(visit), **asked)


def item(visit: Visit, id: int, error: Refused | None = None) -> Response:
    row = visit.world.get("catalog_item", id)
    options = options_of(visit.world.company, row["order_form"])
    fields = [orders.QUANTITY, *(option.field for option in options)]
    texts = {field.name: values.show(field, field.default) for field in fields} | stale.typed(visit)
    form: dict[str, Any] = {"options": options, "quantity": orders.QUANTITY, "texts": texts}
    return visit.show(_template("item.html"), row["name"], item=row, **form, **_standing(visit, error))


def add_to_cart(visit: Visit, id: int) -> Response:
    world, row = visit.world, visit.world.get("catalog_item", id)
    try:
        require(world, orders.ORDER, row)
        if len(_cart(visit)) >= MAX_CART:
            raise Refused(f"The cart holds at most {MAX_CART} lines. Check out, or remove one.")
        fields = [orders.QUANTITY, *orders.option_fields(world.company, row)]
        line = orders.configure(world.company, row, read_arguments(world, fields, stale.typed(visit)))
        if _marks(visit).count(_mark(line)) > _marks_shown(visit).count(_mark(line)):
            raise Refused("This was added to the cart after you opened the page. Add it again to have both.")
    except Refused as error:
        return item(visit, id, error)
    _cart(visit).append(line)
    return visit.redirect("/cart", f"Added {line.item} to the cart.")


def cart(visit: Visit, error: Refused | None = None) -> Response:
    total = sum(line.price * line.quantity for line in _cart(visit))
    texts = _usual_delivery(visit) | dict(visit.query) | stale.typed(visit)
    form: dict[str, Any] = {"fields": orders.checkout_fields(visit.world.company), "texts": texts}
    return visit.show(_template("cart.html"), "Cart", total=total, **form, **_standing(visit, error))


def remove_from_cart(visit: Visit, line: int) -> Response:
    """`line` is a place in the cart as it was shown."""
    now, shown = _marks(visit), _marks_shown(visit)
    if line >= len(shown):
        raise NotFound("The cart has no such line.")
    if now.count(shown[line]) < shown.count(shown[line]):
        return cart(visit, Refused("That line had left the cart already. This is what the cart holds."))
    removed = _cart(visit).pop(line if now == shown else now.index(shown[line]))
    entered = urlencode(stale.changed(stale.typed(visit), _usual_delivery(visit)))
    return visit.redirect(f"/cart?{entered}".removesuffix("?"), f"Removed {removed.item} from the cart.")


def check_out(visit: Visit) -> Response:
    world, lines = visit.world, _cart(visit)
    phrase = " and ".join(orders.ORDER.in_words(line.item, vars(line)) for line in lines)
    try:
        if sorted(_marks(visit)) != sorted(_marks_shown(visit)):
            raise Refused("Nothing was ordered, as the cart has changed since you opened it. Check it first.")
        with acting(world, orders.ORDER, phrase) as records:
            if not lines:
                raise Refused("The cart is empty.")
            delivery = read_arguments(world, orders.checkout_fields(world.company), stale.typed(visit))
            request = records.row(orders.place(records, lines, delivery))
    except Refused as error:
        return cart(visit, error)
    lines.clear()
    return visit.redirect(f"/request/{request['id']}", f"Ordered as {request['number']}.")


def _cart(visit: Visit) -> list[orders.Line]:
    lines: list[orders.Line] = visit.session.kept.setdefault("cart", [])
    return lines


def _usual_delivery(visit: Visit) -> dict[str, str]:
    return {field.name: visit.world.show(field, field.default) for field in DELIVERY}


def _mark(line: orders.Line) -> str:
    """What tells a line from the different ones, wherever it lies in the cart."""
    return f"{crc32(repr(line).encode()):x}"


def _marks(visit: Visit) -> list[str]:
    return [_mark(line) for line in _cart(visit)]


def _marks_shown(visit: Visit) -> list[str]:
    return dict(visit.form).get(stale.SHOWN, " ".join(_marks(visit))).split()


def _standing(visit: Visit, error: Refused | None) -> dict[str, Any]:
    """The cart that a page's form is to name, and why that form was last turned down."""
    complaints = error.complaints if isinstance(error, Invalid) else {}
    return {
        "status": 422 if complaints else status_of(error) if error else 200,
        "cart": _cart(visit),
        "marks": " ".join(_marks(visit)),
        "complaints": complaints,
        "refusal": "" if complaints or not error else str(error),
    }


ROUTES = [
    get("/catalog", browse),
    get("/catalog/{id:id}", item),
    post("/catalog/{id:id}", add_to_cart),
    get("/cart", cart),
    post("/cart", check_out),
    post("/cart/remove/{line:id}", remove_from_cart),
]
