"""A Hugging Face video model on this machine, such as ExeVRM-8B."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from compbench.errors import UsageError, missing_extra
from compbench.judge.predictions import Prediction, question
from compbench.judge.pruning import PATCH, Comparison, Frames, Mask, padded, prune

try:
    import torch
    from transformers import AutoModelForImageTextToText, AutoProcessor
    from transformers.video_utils import VideoMetadata
except ModuleNotFoundError:
    raise missing_extra("video", "--judge local") from None


class LocalJudge:
    def __init__(self, name: str, pruning: Comparison | None, reply_tokens: int) -> None:
        try:
            self._processor = AutoProcessor.from_pretrained(name, trust_remote_code=False)
            model = AutoModelForImageTextToText.from_pretrained(name, trust_remote_code=False)
            videos = self._processor.video_processor
        except (OSError, ValueError, AttributeError, ImportError) as error:
            cause = str(error).strip().splitlines()[0]
            raise UsageError(f"Cannot load {name} as a video model: {cause}") from None
        self._model = model.to(torch.accelerator.current_accelerator(check_available=True) or "cpu")
        shape = [getattr(videos, name, None) for name in ("patch_size", "merge_size", "temporal_patch_size")]
        self._has_our_tokens = shape == [PATCH, 2, 2]
        if pruning and not self._has_our_tokens:
            raise UsageError(f"{name} cuts a video into other tokens than Qwen3-VL. Leave out --pruning.")
        self._pruning, self._reply_tokens = pruning, reply_tokens

    def __call__(self, goal: str, frames: Frames) -> Prediction:
        inputs = self._inputs(goal, frames).to(self._model.device, self._model.dtype)
        length = inputs["input_ids"].shape[1]
        most = self._model.config.get_text_config().max_position_embeddings
        if length + self._reply_tokens > most:
            reply = f"(The video takes {length:,} tokens, and the model holds {most:,}.)"
            return Prediction(correct=None, reply=reply)
        kept = prune(frames, self._pruning).kept if self._pruning and len(frames) else None
        with nullcontext() if kept is None else self._only(kept, inputs["input_ids"][0]):
            (tokens,) = self._model.generate(
                **inputs, max_new_tokens=self._reply_tokens, do_sample=False, use_cache=True
            )
        return Prediction.read(self._processor.decode(tokens[length:], skip_special_tokens=True))

    def _inputs(self, goal: str, frames: Frames) -> Any:
        text, processor = question(goal), self._processor
        special = [*processor.tokenizer.get_added_vocab(), *processor.all_special_multimodal_tokens]
        for token in special:  # in a goal, <image> is only a word
            text = text.replace(token, f"{token[0]} {token[1:]}")
        parts = [*[{"type": "video"}] * bool(len(frames)), {"type": "text", "text": text}]
        messages = [{"role": "user", "content": parts}]
        prompt = processor.apply_chat_template(messages, add_generation_prompt=True, tokenize=False)
        if not len(frames):
            return processor(text=[prompt], return_tensors="pt")
        video = padded(frames) if self._has_our_tokens else frames
        count = len(video)
        return processor(
            text=[prompt],
            videos=[video],
            video_metadata=[VideoMetadata(count, fps=1, duration=count, frames_indices=[*range(count)])],
            do_sample_frames=False,
            do_resize=not self._has_our_tokens,
            return_tensors="pt",
        )

    @contextmanager
    def _only(self, kept: Mask, prompt: Any) -> Iterator[None]:
        """Nothing attends to a dropped token, and the others keep their positions."""
        places = torch.nonzero(prompt == self._model.config.video_token_id).ravel()
        dropped = places[torch.from_numpy(~kept.ravel()).to(places.device)]
        length = 0

        def hide(_: Any, arguments: Any, named: Any) -> tuple[Any, Any]:
            nonlocal length
            length += named["inputs_embeds"].shape[1]  # the earlier tokens are in the cache
            mask = prompt.new_ones(1, length).index_fill(1, dropped, 0)
            return arguments, {**named, "attention_mask": mask}

        with self._model.get_decoder().register_forward_pre_hook(hide, with_kwargs=True):
            yield
