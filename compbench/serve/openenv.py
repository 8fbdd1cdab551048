"""OpenEnv's WebSocket protocol. A socket plays one episode at a time, and each message gets one reply."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from anyio import CancelScope, CapacityLimiter, to_thread
from fastapi import HTTPException, WebSocket, WebSocketDisconnect
from pydantic import TypeAdapter, ValidationError

from compbench.grading.verdict import Reward
from compbench.runs.booking import Booking
from compbench.serve.episode import RemoteEpisode
from compbench.serve.registry import Registry
from compbench.serve.requests import MAX_BODY, from_json
from compbench.serve.schemas import EpisodeOptions, Move, NewEpisode, View

Reply = dict[str, Any]

_OBJECT = TypeAdapter(dict[str, Any])
_CODES = {400: "VALIDATION_ERROR", 409: "SESSION_ERROR", 429: "CAPACITY_REACHED", 502: "EXECUTION_ERROR"}
_STATE_FIELDS = {"task", "seed", "mode", "dialogue", "max_steps", "status", "verdict", "error"}


class Reset(EpisodeOptions, frozen=True):
    reward: Reward = "success"


class Step(Move, frozen=True):
    metadata: dict[str, Any] | None = None
    """OpenEnv's typed actions always carry it. It is not read."""


async def converse(socket: WebSocket, registry: Registry, book: Callable[[NewEpisode], Booking]) -> None:
    # A limiter of its own, so that a slow step holds no thread that another episode needs.
    client, thread = _Client(registry, book), CapacityLimiter(1)
    await socket.accept()
    with suppress(WebSocketDisconnect):
        try:
            while (frame := await socket.receive())["type"] == "websocket.receive":
                raw = frame.get("bytes") or (frame.get("text") or "").encode()
                if not (reply := await to_thread.run_sync(client.answer, raw, limiter=thread)):
                    break
                await socket.send_json(reply)
        finally:
            with CancelScope(shield=True):
                await to_thread.run_sync(client.leave, limiter=thread)
        if frame["type"] == "websocket.receive":
            await socket.close()


class _Client:
    def __init__(self, registry: Registry, book: Callable[[NewEpisode], Booking]) -> None:
        self._registry, self._book = registry, book
        self._episode: RemoteEpisode | None = None
        self._rewarded = False

    def answer(self, raw: bytes) -> Reply | None:
        """None if the client has said goodbye."""
        if len(raw) > MAX_BODY:
            return _error("VALIDATION_ERROR", f"A message holds at most {MAX_BODY:,} bytes.")
        try:
            message = _OBJECT.validate_json(raw)
        except ValidationError as error:
            return _error("INVALID_JSON", f"A message is one JSON object. {error.errors()[0]['msg']}")
        data = json.dumps(message.get("data", {}))
        try:
            match message.get("type"):
                case "reset":
                    return self._reset(from_json(Reset, data))
                case "step":
                    return self._step(from_json(Step, data))
                case "state":
                    return self._state()
                case "close":
                    return None
        except HTTPException as refusal:
            return _error(_CODES[refusal.status_code], refusal.detail)
        return _error("UNKNOWN_TYPE", "A message's type is 'reset', 'step', 'state' or 'close'.")

    def leave(self) -> None:
        if self._episode:
            self._registry.delete(self._episode)
        self._episode, self._rewarded = None, False

    def _reset(self, reset: Reset) -> Reply:
        self.leave()
        terms = reset.model_dump(exclude={"reward"})
        if reset.mode == "browser":
            terms["observe"] = "text"
        self._episode = self._registry.start(lambda: self._book(NewEpisode(**terms)), "")
        self._reward = reset.reward
        tools = {"tools": self._episode.tools} if reset.mode == "tools" else {}
        return _observation(self._episode.view, None, **tools)

    def _step(self, step: Step) -> Reply:
        if not self._episode:
            raise HTTPException(409, "There is no episode. Send a reset.")
        try:
            view = self._episode.act(*step.taken)
        except HTTPException:
            # An expiry is a failure. Told as an error, it would drop out of the trainer's rewards.
            if self._rewarded or not self._episode.state.verdict:
                raise
            view = self._episode.view
        if view.status == "running" or not (verdict := self._episode.state.verdict):
            return _observation(view, 0.0)
        self._rewarded = True
        return _observation(view, verdict.reward(self._reward, finished=view.status == "finished"))

    def _state(self) -> Reply:
        if not self._episode:
            return {"type": "state", "data": {"episode_id": None, "step_count": 0}}
        state = self._episode.state
        told = state.model_dump(mode="json", include=_STATE_FIELDS)
        return {"type": "state", "data": {"episode_id": state.id, "step_count": state.steps, **told}}


def _observation(view: View, reward: float | None, **more: object) -> Reply:
    seen = view.model_dump(mode="json", exclude_none=True) | more
    data = {"observation": seen, "reward": reward, "done": view.status != "running"}
    return {"type": "observation", "data": data}


def _error(code: str, message: str) -> Reply:
    return {"type": "error", "data": {"message": message, "code": code}}
