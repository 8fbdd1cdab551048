"""A person's attempt: the goal beside the application, and three ways to end."""

from concurrent.futures import Future
from urllib.parse import parse_qsl

from fastapi import FastAPI, HTTPException, Response
from fastapi.responses import RedirectResponse

from compbench.env.episode import ServedEpisode
from compbench.grading.ending import Ending
from compbench.grading.explanation import explain
from compbench.grading.verdict import Verdict
from compbench.play.pages import page
from compbench.serve.requests import Body


def attempt(episode: ServedEpisode) -> tuple[FastAPI, Future[Verdict]]:
    """The pages, and the verdict that they will lead to."""
    site, instance = FastAPI(openapi_url=None), episode.instance
    verdict: Future[Verdict] = Future()
    question = ""

    # Both run on the server's one thread, so a second submission finds the first one graded.
    @site.get("/")
    async def show() -> Response:
        if verdict.done():
            explanation = explain(verdict.result(), instance.world.company)
            return page("result", instance=instance, explanation=explanation, cases=verdict.result().cases)
        return page("work", instance=instance, application=episode.url, action="", question=question)

    @site.post("/")
    async def end(body: Body) -> Response:
        nonlocal question
        ending = read_hand_in(body)
        if not verdict.done():
            try:
                if question := episode.question(ending):
                    return RedirectResponse(".", 303)  # a reload must not send the same words again
                verdict.set_result(episode.end(ending).verdict)
            except Exception as fault:
                verdict.set_exception(fault)
                raise HTTPException(502, "The harness failed, so there is no verdict.") from fault
        return await show()

    return site, verdict


def read_hand_in(body: str) -> Ending:
    form = dict(parse_qsl(body))
    match form.get("kind"), form.get("text", "").strip():
        case "done", _:
            return Ending(kind="done")
        case "answer" | "infeasible" as kind, text if text:
            return Ending.model_validate({"kind": kind, "text": text})
    raise HTTPException(400, "Say that the work is done, or give an answer or the reason why it cannot be.")
