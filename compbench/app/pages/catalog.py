"""The service catalog, the cart and checkout."""

from collections.abc import Mapping
from dataclasses import replace

from starlette.responses import Response

from compbench.app.pages.paging import Paging
from compbench.app.visit import Visit
from compbench.world import orders, values
from compbench.world.query import where
from compbench.world.records import Invalid, NotFound, Refused
from compbench.world.selection import count, select
from compbench.world.tables.catalog import CATALOG_CATEGORIES, DELIVERY

PAGE_SIZE = 12
MAX_CART = 20


def browse(visit: Visit) -> Response:
    category, text = visit.parameter("category"), visit.parameter("q")
    query = replace(
        where("catalog_item", category=category) if category else where("catalog_item"), search=text
    )
    paging = Paging(visit, count(visit.world, query), PAGE_SIZE)
    return visit.show(
        "catalog.html",
        "Service catalog",
        categories=CATALOG_CATEGORIES,
        category=category,
        text=text,
        items=select(visit.world, query, limit=PAGE_SIZE, offset=paging.offset),
        paging=paging,
    )


def item(visit: Visit, id: int, complaints: Mapping[str, str] = {}) -> Response:
    row = visit.world.get("catalog_item", id)
    options = visit.world.company.options(row["order_form"])
    fields = [orders.QUANTITY, *(option.field for option in options)]
    return visit.show(
        "item.html",
        row["name"],
        422 if complaints else 200,
        item=row,
        options=options,
        quantity=orders.QUANTITY,
        texts={field.name: values.show(field, field.default) for field in fields} | dict(visit.form),
        complaints=complaints,
    )


def add_to_cart(visit: Visit, id: int) -> Response:
    if len(visit.session.cart) >= MAX_CART:
        raise Refused(f"The cart holds at most {MAX_CART} lines. Check out, or remove one.")
    try:
        line = orders.configure(visit.world, visit.world.get("catalog_item", id), dict(visit.form))
    except Invalid as error:
        return item(visit, id, error.complaints)
    visit.session.cart.append(line)
    return visit.redirect("/cart", f"Added {line.item} to the cart.")


def cart(visit: Visit, complaints: Mapping[str, str] = {}) -> Response:
    request = visit.world.tables["request"]
    fields = [request[field.name] for field in DELIVERY]
    return visit.show(
        "cart.html",
        "Cart",
        422 if complaints else 200,
        total=sum(line.price * line.quantity for line in visit.session.cart),
        fields=fields,
        texts={field.name: visit.world.show(field, field.default) for field in fields} | dict(visit.form),
        complaints=complaints,
    )


def remove_from_cart(visit: Visit, line: int) -> Response:
    if line >= len(visit.session.cart):
        raise NotFound("The cart has no such line.")
    return visit.redirect("/cart", f"Removed {visit.session.cart.pop(line).item} from the cart.")


def check_out(visit: Visit) -> Response:
    try:
        request = orders.place(visit.world, visit.session.cart, dict(visit.form))
    except Invalid as error:
        return cart(visit, error.complaints)
    visit.session.cart.clear()
    return visit.redirect(f"/request/{request['id']}", f"Ordered as {request['number']}.")


def cancel(visit: Visit, id: int) -> Response:
    orders.cancel(visit.world, id)
    return visit.redirect(f"/request/{id}", "The order is cancelled.")
