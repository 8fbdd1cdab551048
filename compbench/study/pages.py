"""The participant's pages. A link is the only key, and each request names the task that it is meant for."""

import sys
from collections.abc import Sequence
from functools import partial
from typing import Annotated
from urllib.parse import parse_qsl, quote

from fastapi import Depends, FastAPI, Request, Response
from fastapi.responses import JSONResponse, RedirectResponse
from pydantic import RootModel
from starlette.exceptions import HTTPException

from compbench.app.gateway import Gateway
from compbench.app.rendering import TEMPLATES as APPLICATION
from compbench.errors import UsageError
from compbench.grading.ending import Ending
from compbench.play.pages import Templates
from compbench.play.person import read_hand_in
from compbench.runs.format import Settings
from compbench.runs.study_format import MAX_TEXT, Answered, Consented, Interacted, Interaction, Requested
from compbench.serve.requests import Body, from_json
from compbench.study.episode import HEARTBEAT
from compbench.study.participant import Participant
from compbench.study.questionnaire import Questionnaire
from compbench.study.training import tutorial_stages
from compbench.task.registry import tasks

_TEMPLATES = Templates(__package__, markdown=APPLICATION.filters["markdown"])
_PAGES = {"invited": "consent", "questions": "questions", "finished": "finished", "withdrawn": "withdrawn"}


def add_pages(site: FastAPI, people: Sequence[Participant], forms: Questionnaire, settings: Settings) -> None:
    """Every route is a coroutine that waits for nothing once it has its body, so none overlaps another."""
    by_token, limit = {person.seat.token: person for person in people}, _in_words(settings.timeout)
    page = partial(_TEMPLATES.page, forms=forms, indicator=settings.indicator, limit=limit, longest=MAX_TEXT)
    page = partial(page, shifts={id for id, task in tasks().items() if task.role})
    site.mount("/static", Gateway())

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
        if not (progress := who.progress).current:
            return page(_PAGES.get(progress.phase, "next"), who=who)
        episode, here = await who.episode(), f"{who.seat.home}/{progress.position}"
        return page(
            "tutorial" if progress.phase == "tutorial" else "task",
            who=who,
            name=progress.task.title,
            instance=episode.instance,
            application=episode.site + (address or episode.address),
            action=f"{here}/end?questions={len(progress.questions)}",
            question="".join(progress.questions[-1:]),
            signals=f"{here}/signal",
            heartbeat=HEARTBEAT,
            stages=tutorial_stages(episode, progress.current),
        )

    @site.post("/p/{token}/consent")
    async def consent(who: Who) -> Response:
        if who.progress.phase == "invited":
            who.record(Consented(text=forms.consent))
        return _back(who)

    @site.post("/p/{token}/answers")
    async def answer(who: Who, body: Body) -> Response:
        if who.progress.phase == "questions":
            who.record(Answered(answers=forms.answers(_form(body))))
        return _back(who)

    @site.get("/p/{token}/withdraw")
    async def ask_again(who: Who) -> Response:
        return page("withdraw", who=who)

    @site.post("/p/{token}/withdraw")
    async def withdraw(who: Who) -> Response:
        who.withdraw()
        return _back(who)

    @site.post("/p/{token}/{position:int}/begin")
    async def begin(who: Who, position: int) -> Response:
        if position == who.progress.position:
            await who.begin()
        return _back(who)

    @site.post("/p/{token}/{position:int}/end")
    async def end(who: Who, position: int, body: Body, questions: int | None = None) -> Response:
        # A hand-in that is repeated by a page which has not shown the question is no reply to it.
        if who.is_at(position) and questions in (None, len(who.progress.questions)):
            await who.hand_in(None if _form(body).get("kind") == "give-up" else read_hand_in(body))
        return _back(who)

    @site.post("/p/{token}/{position:int}/signal")
    async def signal(who: Who, position: int, body: Body) -> Response:
        _require(who, position)
        who.interact(from_json(RootModel[list[Interaction]], body).root)
        chat = [[it.text, it.reply] for it in who.progress.current if isinstance(it, Interacted) and it.reply]
        episode, news = await who.episode(), dict[str, object](seconds_left=who.seconds_left, chat=chat)
        if who.progress.phase == "tutorial":
            news["stages"] = list(tutorial_stages(episode, who.progress.current).values())
        elif settings.indicator:
            news["solved"] = episode.grade(Ending(kind="done")).verdict.success
        return JSONResponse(news)

    @site.api_route("/p/{token}/{position:int}/app{path:path}", methods=["GET", "POST"])
    async def application(who: Who, position: int, path: str, request: Request, body: Body) -> Response:
        query = request.scope["query_string"].decode(errors="replace")
        if request.method == "GET" and request.headers.get("sec-fetch-dest") == "document":
            # A link opened in a new tab gets the panel too, so that the work there is seen and timed.
            return await screen(who, f"{quote(path)}?{query}") if who.is_at(position) else _back(who)
        _require(who, position)
        return await who.request(Requested(method=request.method, path=path, query=query, body=body))

    @site.exception_handler(HTTPException)
    async def refuse(_: Request, error: HTTPException) -> Response:
        lost = "There is nothing at this address. Check that you have the whole of your link."
        return page("trouble", error.status_code, message=lost if error.status_code == 404 else error.detail)

    @site.exception_handler(UsageError)
    async def failed(_: Request, error: UsageError) -> Response:
        print(f"compbench: {error}", file=sys.stderr)
        return page("trouble", 503, message="That could not be saved. Try again, or tell the researcher.")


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


def _require(who: Participant, position: int) -> None:
    if not who.is_at(position):
        raise HTTPException(409, "This task is over, or has not begun. Open your link to go on.")


def _back(who: Participant) -> Response:
    """A repeated or outdated submission changes nothing, and leads to where the participant is now."""
    return RedirectResponse(who.seat.home, 303)
