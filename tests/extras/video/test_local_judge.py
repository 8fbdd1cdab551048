import numpy as np
import pytest
import torch
import transformers
from PIL import Image, ImageDraw

from compbench.errors import UsageError
from compbench.judge.local import LocalJudge
from compbench.judge.pruning import prune

SMOL = "HuggingFaceTB/SmolVLM2-256M-Video-Instruct"
TEMPLATE = (
    "{% for part in messages[0].content %}"
    "{{ part.text if part.type == 'text' else '<|vision_start|><|video_pad|><|vision_end|>' }}"
    "{% endfor %}"
)


def recording(*words):
    pictures = [Image.new("RGB", (250, 150), "white") for _ in words]
    for picture, word in zip(pictures, words, strict=True):
        ImageDraw.Draw(picture).text((20, 20), word, "black", font_size=40)
    return np.stack(pictures)


def test_smolvlm_sees_the_video_and_its_prose_is_no_verdict():
    judge, scores = LocalJudge(SMOL, pruning=None, reply_tokens=12), []
    judge._model.lm_head.register_forward_hook(lambda _, __, output: scores.append(output[0, -1]))
    predictions, firsts = [], []
    for word in ("Apple", "Train"):
        predictions.append(judge("Type the word.", recording(word)))
        firsts.append(scores[0])
        scores.clear()
    assert not torch.allclose(*firsts, atol=0.01)
    assert [(bool(prediction.reply), prediction.correct) for prediction in predictions] == [(True, None)] * 2
    assert judge("Type <image> and <video>.", recording("Apple")[:0]).reply


def test_a_model_that_cannot_be_used_is_refused(tmp_path):
    with pytest.raises(UsageError, match="Leave out --pruning"):
        LocalJudge(SMOL, pruning="cosine", reply_tokens=1)
    with pytest.raises(UsageError, match="Cannot load"):
        LocalJudge(str(tmp_path), pruning=None, reply_tokens=1)


@pytest.fixture(scope="module")
def tiny_qwen(tmp_path_factory):
    """ExeVRM's architecture, with two layers and random weights."""
    folder, tokenizer = tmp_path_factory.mktemp("qwen"), transformers.AutoTokenizer.from_pretrained(SMOL)
    names = {
        "image": "image_pad",
        "video": "video_pad",
        "vision_start": "vision_start",
        "vision_end": "vision_end",
    }
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer.backend_tokenizer)
    tokenizer.add_tokens([f"<|{token}|>" for token in names.values()], special_tokens=True)
    ids = {
        f"{name}_token_id": tokenizer.convert_tokens_to_ids(f"<|{token}|>") for name, token in names.items()
    }
    size = {"hidden_size": 32, "intermediate_size": 32}
    rope = {"rope_type": "default", "rope_theta": 10_000, "mrope_section": [4, 2, 2]}
    heads = {"num_attention_heads": 2, "num_key_value_heads": 2, "head_dim": 16, "rope_parameters": rope}
    config = transformers.Qwen3VLConfig(
        text_config={**size, **heads, "num_hidden_layers": 2, "vocab_size": len(tokenizer)},
        vision_config={
            **size,
            "depth": 1,
            "num_heads": 2,
            "out_hidden_size": 32,
            "deepstack_visual_indexes": [0],
        },
        **ids,
    )
    torch.manual_seed(0)
    transformers.Qwen3VLForConditionalGeneration(config).save_pretrained(folder)
    transformers.Qwen3VLProcessor(
        transformers.Qwen2VLImageProcessor(), tokenizer, transformers.Qwen3VLVideoProcessor(), TEMPLATE
    ).save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize(
    ("pruning", "spoilt", "matters"), [("cosine", False, False), ("cosine", True, True), (None, False, True)]
)
def test_a_dropped_token_has_no_effect_on_the_reply(tiny_qwen, pruning, spoilt, matters):
    judge, frames = LocalJudge(tiny_qwen, pruning, reply_tokens=3), recording("One", "One", "Two")
    chosen, scores = torch.from_numpy(prune(frames).kept.ravel() == spoilt), []

    def spoil(_, arguments, named):
        if (places := named["visual_pos_masks"]) is not None:
            named["inputs_embeds"][0, places[0].nonzero().ravel()[chosen]] = torch.arange(32.0)

    judge._model.lm_head.register_forward_hook(lambda _, __, output: scores.append(output[0, -1]))
    judge("Type.", frames)
    judge._model.get_decoder().register_forward_pre_hook(spoil, with_kwargs=True)
    judge("Type.", frames)
    assert len(scores) == 6
    assert torch.allclose(torch.stack(scores[:3]), torch.stack(scores[3:]), atol=1e-6) != matters
