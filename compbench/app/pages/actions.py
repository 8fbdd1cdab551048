"""Confirming an action in its dialog."""

from starlette.responses import Response

from compbench.app.pages import stale
from compbench.app.pages.forms import Dialog, form
from compbench.app.visit import Visit
from compbench.world.actions import Action
from compbench.world.records import Records
from compbench.world.world import Invalid, NotFound, Refused


def act(visit: Visit, table: str, id: int, action: str) -> Response:
    world, texts = visit.world, stale.typed(visit)
    if not (declared := world.company.declared.actions.get(action)) or declared.table != table:
        raise NotFound("There is no page at this address.")
    try:
        world.require(action, table)
        _require_as_shown(visit, declared, id)
        name, result = world.name(table, world.get(table, id)), visit.session.act(declared, id, texts)
    except Invalid as error:
        dialog = Dialog(action, texts, error.complaints)
        return form(visit, visit.table(table), world.get(table, id), dialog=dialog)
    except (Refused, NotFound) as error:
        typed = [field for key, field in declared.fields(world.company).items() if key in texts]
        return stale.unsaved(visit, error, typed, stale.as_of_now(visit))
    remains = result.name in world.directory(result.table)
    address = f"/{result.table}/{Records(world).row(result)['id']}" if remains else f"/{result.table}"
    return visit.redirect(address, f"{name} was {declared.done}.")


def _require_as_shown(visit: Visit, action: Action, id: int) -> None:
    """It must not have been done behind the page, and what its precondition reads must not have changed."""
    world, row = visit.world, visit.world.get(action.table, id)
    with stale.as_shown(visit) as then:
        seen = then.get(action.table, id)
    for field in (world.tables[action.table][condition.field] for condition in action.precondition):
        if row[field.name] != seen[field.name]:
            now = world.show(field, row[field.name]) or "empty"
            raise Refused(
                f"{world.name(action.table, row)} has changed since you opened it: {field.label} is {now}."
            )
    name, since = world.name(action.table, row), world.store.history[stale.revision_shown(visit) :]
    if any((entry.author.action, entry.author.record) == (action.name, id) for entry in since):
        raise Refused(f"{name} was {action.done} after you opened it. Try again to do it once more.")
