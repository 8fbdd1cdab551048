import pytest

from compbench.judge.dataset import Example
from compbench.judge.evaluation import Metrics, by_fault, iou
from compbench.judge.predictions import Prediction, question


@pytest.mark.parametrize(
    ("reply", "correct", "span"),
    [
        ("\\box{correct}", True, None),
        ("So: $\\boxed{\\text{Correct}}$ between <1 seconds> and <2 seconds>", True, None),
        ("\\box{incorrect}", False, None),
        ("\\box{ incorrect }\nIt strays between <3.0 seconds> and <4.5 seconds>.", False, (3, 4.5)),
        ("\\box{incorrect} from 2 s to 2 s", False, (2, 2)),
        ("\\box{incorrect} between <5 seconds> and <2 seconds>", False, None),
        ("<think>\\box{correct}? No.</think>\\box{incorrect}", False, None),
        ("", None, None),
        ("The work is correct.", None, None),
        ("\\box{partly correct}", None, None),
        (question("Echo this."), None, None),
    ],
)
def test_a_reply_is_read_as_a_verdict_or_as_none(reply, correct, span):
    prediction = Prediction.read(reply)
    assert (prediction.correct, prediction.span) == (correct, span)


@pytest.mark.parametrize("step", [None, 1, 37])
def test_a_label_reads_back(step):
    prediction = Prediction.read(str(Prediction.at(step)))
    assert (prediction.correct, prediction.step) == (step is None, step)


@pytest.mark.parametrize(("other", "share"), [((3, 4), 1), ((4, 5), 1 / 3), ((4, 4), 1 / 2), ((6, 9), 0)])
def test_both_ends_of_a_span_count(other, share):
    assert iou((3, 4), other) == iou(other, (3, 4)) == share


def pair(video, fault, prediction):
    about = {"task": "t", "seed": 0, "company": "c", "split": "seen", "goal": "g", "video": video}
    kind = "faulty run" if fault else "success"
    return Example(**about, kind=kind, fault=fault, step=fault and 4), prediction


PAIRS = [
    pair("a", None, Prediction.at(None)),
    pair("a", "wrong value", Prediction.at(4)),
    pair("b", None, Prediction.at(2)),
    pair("b", "wrong value", Prediction.at(5)),
    pair("c", None, Prediction.at(None)),
    pair("c", "stray change", Prediction.at(None)),
    pair("d", None, Prediction(correct=None)),
    pair("d", "stray change", Prediction(correct=False)),
    pair("e", "stray change", Prediction(correct=None)),
]


def test_a_reply_that_is_no_verdict_counts_as_the_wrong_one():
    assert dict(Metrics.of(PAIRS)) == pytest.approx(
        {
            "examples": 9,
            "unparsed": 2,
            "false_accepts": 2 / 5,
            "accuracy": 5 / 9,
            "precision": 2 / 4,
            "recall": 2 / 4,
            "temporal_iou": 2 / 3,
            "coverage": 2 / 5,
        }
    )
    assert Metrics.of(PAIRS[-1:]).accuracy == 0


def test_a_kind_of_fault_is_scored_with_the_successes_of_its_videos():
    scores = {fault: (its.examples, its.false_accepts, its.recall) for fault, its in by_fault(PAIRS).items()}
    assert scores == {"wrong value": (4, 0, 0.5), "stray change": (5, 2 / 3, 0.5)}
