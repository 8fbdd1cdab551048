"""OpenEnv's WebSocket protocol. A socket plays one episode at a time, and each message gets one reply."""

import json
from contextlib import suppress
from typing import Any

from anyio import CancelScope, CapacityLimiter, to_thread
from fastapi import HTTPException, WebSocket, WebSocketDisconnect
from pydantic import TypeAdapter, ValidationError

from compbench.grading.verdict import Reward
from compbench.serve.bodies import MAX_BODY, from_json
from compbench.serve.hosted import HostedEpisode
from compbench.serve.messages import Move, NewEpisode, View, Wanted
from compbench.serve.roster import Roster

Reply = dict[str, Any]

_OBJECT = TypeAdapter(dict[str, Any])
_CODES = {400: "VALIDATION_ERROR", 409: "SESSION_ERROR", 429: "CAPACITY_REACHED", 502: "EXECUTION_ERROR"}
_TOLD = {"task", "seed", "mode", "dialogue", "max_steps", "status", "verdict", "error"}


class Reset(Wanted, frozen=True):
    reward: Reward = "success"


class Step(Move, frozen=True):
    metadata: dict[str, Any] | None = None
    """OpenEnv's typed actions always carry it. It is not read."""


async def converse(socket: WebSocket, roster: Roster) -> None:
    # A limiter of its own, so that a slow step holds no thread that another episode needs.
    seat, thread = _Seat(roster), CapacityLimiter(1)
    await socket.accept()
    with suppress(WebSocketDisconnect):
        try:
            while (frame := await socket.receive())["type"] == "websocket.receive":
                raw = frame.get("bytes") or (frame.get("text") or "").encode()
                if not (reply := await to_thread.run_sync(seat.answer, raw, limiter=thread)):
                    break
                await socket.send_json(reply)
        finally:
            with CancelScope(shield=True):
                await to_thread.run_sync(seat.leave, limiter=thread)
        if frame["type"] == "websocket.receive":
            await socket.close()


class _Seat:
    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._episode: HostedEpisode | None = None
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
            self._roster.delete(self._episode)
        self._episode, self._rewarded = None, False

    def _reset(self, reset: Reset) -> Reply:
        self.leave()
        terms = reset.model_dump(exclude={"reward"})
        if reset.mode == "browser":
            terms["observe"] = "text"
        self._episode, self._reward = self._roster.start(NewEpisode(**terms), application=""), reset.reward
        return _observation(self._episode.view, None)

    def _step(self, step: Step) -> Reply:
        if not self._episode:
            raise HTTPException(409, "There is no episode. Send a reset.")
        try:
            view = self._episode.act(step.action)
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
        told = state.model_dump(mode="json", include=_TOLD)
        return {"type": "state", "data": {"episode_id": state.id, "step_count": state.steps, **told}}


def _observation(view: View, reward: float | None) -> Reply:
    seen = view.model_dump(mode="json", exclude_none=True)
    data = {"observation": seen, "reward": reward, "done": view.status != "running"}
    return {"type": "observation", "data": data}


def _error(code: str, message: str) -> Reply:
    return {"type": "error", "data": {"message": message, "code": code}}
