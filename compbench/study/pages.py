"""The participant's pages. A link is the only key, and each request names the task that it is meant for."""

from collections.abc import Mapping
from typing import Annotated
from urllib.parse import parse_qsl, quote

from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.responses import JSONResponse, RedirectResponse
from jinja2 import ChoiceLoader, PackageLoader
from pydantic import RootModel

from compbench.app.rendering import TEMPLATES as APPLICATION
from compbench.grading.ending import Ending
from compbench.play.pages import LOADER, TEMPLATES, render
from compbench.play.person import read_hand_in
from compbench.runs.format import Settings
from compbench.serve.bodies import from_json, read_text
from compbench.study import tutorial
from compbench.study.journal import Answered, Consented, Interacted, Interaction, Requested
from compbench.study.paperwork import MAX_TEXT, Paperwork
from compbench.study.participant import Participant
from compbench.study.traces import HEARTBEAT

_TEMPLATES = TEMPLATES.overlay(loader=ChoiceLoader([PackageLoader(__package__), LOADER]))
_TEMPLATES.filters["markdown"] = APPLICATION.filters["markdown"]
_PAGES = {"invited": "consent", "questions": "questions", "finished": "finished", "withdrawn": "withdrawn"}

Body = Annotated[str, Depends(read_text)]


def page(template: str, status: int = 200, /, **context: object) -> Response:
    response = render(_TEMPLATES.get_template(f"{template}.html"), longest=MAX_TEXT, **context)
    response.status_code = status
    return response


def add_pages(
    site: FastAPI, by_token: Mapping[str, Participant], paperwork: Paperwork, settings: Settings
) -> None:
    """Every route is a coroutine that waits for nothing once it has its body, so none overlaps another."""
    indicator = settings.indicator
    terms = {"paperwork": paperwork, "indicator": indicator, "limit": _in_words(settings.timeout)}

    async def invited(token: str) -> Participant:
        if token not in by_token:
            raise HTTPException(404)
        await by_token[token].keep_time()
        return by_token[token]

    Who = Annotated[Participant, Depends(invited)]

    @site.get("/p/{token}")
    async def show(who: Who) -> Response:
        return await screen(who)

    async def screen(who: Participant, address: str | None = None) -> Response:
        progress = who.progress
        context = {"who": who, "progress": progress, **terms}
        if not progress.current:
            return page(_PAGES.get(progress.phase, "next"), **context)
        sitting, here = await who.sitting(), f"{who.home}/{progress.position}"
        return page(
            "tutorial" if progress.phase == "tutorial" else "task",
            **context,
            name=progress.stop.title,
            goal=sitting.instance.goal,
            company=sitting.instance.world.company,
            application=sitting.site + (address or sitting.address),
            action=f"{here}/end?questions={len(progress.questions)}",
            question="".join(progress.questions[-1:]),
            signals=f"{here}/signal",
            heartbeat=HEARTBEAT,
            stages=tutorial.stages(sitting.session),
        )

    @site.post("/p/{token}/consent")
    async def consent(who: Who) -> Response:
        if who.progress.phase == "invited":
            who.record(Consented(text=paperwork.consent))
        return _back(who)

    @site.post("/p/{token}/answers")
    async def answer(who: Who, body: Body) -> Response:
        if who.progress.phase == "questions":
            who.record(Answered(answers=paperwork.answers(_form(body))))
        return _back(who)

    @site.get("/p/{token}/withdraw")
    async def ask_again(who: Who) -> Response:
        return page("withdraw", who=who, progress=who.progress)

    @site.post("/p/{token}/withdraw")
    async def withdraw(who: Who) -> Response:
        who.withdraw()
        return _back(who)

    @site.post("/p/{token}/{position:int}/begin")
    async def begin(who: Who, position: int) -> Response:
        if position == who.progress.position and who.progress.can_begin:
            who.begin()
        return _back(who)

    @site.post("/p/{token}/{position:int}/end")
    async def end(who: Who, position: int, body: Body, questions: int | None = None) -> Response:
        # A hand-in that is repeated by a page which has not shown the question is no reply to it.
        if _is_at(who, position) and questions in (None, len(who.progress.questions)):
            await who.hand_in(None if _form(body).get("kind") == "give-up" else read_hand_in(body))
        return _back(who)

    @site.post("/p/{token}/{position:int}/signal")
    async def signal(who: Who, position: int, body: Body) -> Response:
        _require(who, position)
        who.interact(from_json(RootModel[list[Interaction]], body).root)
        sitting, news = await who.sitting(), dict[str, object]()
        news["seconds_left"] = who.seconds_left
        news["chat"] = [
            [e.text, e.reply] for e in who.progress.current if isinstance(e, Interacted) and e.reply
        ]
        if who.progress.phase == "tutorial":
            news["stages"] = [stage.done for stage in tutorial.stages(sitting.session)]
        elif indicator:
            news["solved"] = sitting.grade(Ending(kind="done")).verdict.success
        return JSONResponse(news)

    @site.api_route("/p/{token}/{position:int}/app{path:path}", methods=["GET", "POST"])
    async def application(who: Who, position: int, path: str, request: Request, body: Body) -> Response:
        query = request.scope["query_string"].decode(errors="replace")
        if request.method == "GET" and request.headers.get("sec-fetch-dest") == "document":
            # A link opened in a new tab gets the panel too, so that the work there is seen and timed.
            return await screen(who, f"{quote(path)}?{query}") if _is_at(who, position) else _back(who)
        _require(who, position)
        return await who.request(Requested(method=request.method, path=path, query=query, body=body))


def _in_words(seconds: float | None) -> str:
    if not seconds:
        return ""
    count, unit = (seconds, "second") if seconds % 60 else (seconds / 60, "minute")
    return f"{count:,.0f} {unit}{'s' * (count != 1)}"


def _form(body: str) -> dict[str, str]:
    form = dict(parse_qsl(body))
    if any(len(text) > MAX_TEXT for text in form.values()):
        raise HTTPException(413, f"An answer has at most {MAX_TEXT:,} characters. Go back and shorten it.")
    return form


def _is_at(who: Participant, position: int) -> bool:
    return position == who.progress.position and bool(who.progress.current)


def _require(who: Participant, position: int) -> None:
    if not _is_at(who, position):
        raise HTTPException(409, "This task is over, or has not begun. Open your link to go on.")


def _back(who: Participant) -> Response:
    """A repeated or outdated submission changes nothing, and leads to where the participant is now."""
    return RedirectResponse(who.home, 303)
