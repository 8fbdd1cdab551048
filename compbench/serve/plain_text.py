"""The API in plain text, for an agent that has only a token and a shell."""

from compbench.env.actions import ACTION_SET
from compbench.serve.schemas import View

_ACTIONS = "\n".join(action.signature.replace("typing.", "") for action in ACTION_SET.action_set.values())

GUIDE = f"""\
You work in a company's web application, one action at a time.
Send your episode's token with every request, in the header "Authorization: Bearer <token>".

GET  /observation   The goal, the chat, and the page or the last call's result.
POST /action        The body is one action, such as click('42'). The response is the next observation.
GET  /screenshot    The page as a PNG, if the episode has screenshots.
GET  /tools         Your tools in tool mode, with the schemas of their arguments.

Observations are JSON. Add ?format=text for plain text:

curl -H "Authorization: Bearer $TOKEN" "$SERVER/observation?format=text"
curl -H "Authorization: Bearer $TOKEN" "$SERVER/action?format=text" --data-binary "fill('42', 'Some text')"

The page is an accessibility tree, in which [42] is the bid of an element. Bids change from page to page.
Coordinates are pixels of the screenshot. Every action costs a step, even one that fails. The goal says how
to end the episode. If an ending reads two ways, the requester asks once which you mean.

If the observation has an application URL, work there in your own browser, and send only send_msg_to_user and
report_infeasible here. Each click, filled box, choice and typed address there costs a step too, and so does
each page or form that you ask for without a browser.

# Tool mode
If the observation has a result, there is no page, and the actions below do not apply. An action is then one
call of a tool: its name, and a JSON object in parentheses. The result is JSON text.

curl -H "Authorization: Bearer $TOKEN" "$SERVER/tools"
curl -H "Authorization: Bearer $TOKEN" "$SERVER/action?format=text" --data-binary 'describe({{}})'

# Actions
{_ACTIONS}
"""

_HOW_TO_ACT = "POST one action to /action. GET / lists the actions."
_HOW_TO_CALL = 'POST one call to /action, as tool_name({"argument": "value"}). GET /tools lists the tools.'
_SPEAKERS = {"user": "Requester", "assistant": "You"}


def as_text(view: View) -> str:
    if view.status != "running":
        return f"The episode is over ({view.status}).\n"
    pages = view.tabs or ()
    tabs = [f"{n}: {tab.title} ({tab.url}){' (active)' * tab.active}" for n, tab in enumerate(pages)]
    with_tools = view.result is not None
    how = _HOW_TO_CALL if with_tools else _HOW_TO_ACT
    sections = {
        "Goal": view.goal,
        "Chat": "\n".join(f"{_SPEAKERS[said.role]}: {said.message}" for said in view.chat or ()),
        "Application URL": view.application_url,
        "URL": view.url,
        "Tabs": "\n".join(tabs) if len(tabs) > 1 else None,
        "Page": view.tree or (view.url and "GET /screenshot shows it."),
        "Result": (view.result or "You have called no tool yet.") if with_tools else None,
        # A failed call's result holds its error.
        "Last action error": None if with_tools else view.last_action_error,
        "Steps left": f"{view.steps_left}. {how}",
    }
    return "\n".join(f"# {heading}\n{text}\n" for heading, text in sections.items() if text)
