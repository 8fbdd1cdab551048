from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, get_args

import typer

from compbench.agents.keys import KEY
from compbench.agents.model import Model
from compbench.cli.options import Workers, checked_url
from compbench.cli.output import AsJson, inert, print_json, print_table, unguarded, with_progress
from compbench.errors import ServerError, UsageError
from compbench.runs.files import new_file
from compbench.runs.folder import RunFolder

if TYPE_CHECKING:
    from compbench.judge.evaluation import Metrics
    from compbench.judge.predictions import Judge

judge = typer.Typer(
    help="Make videos with certain labels, and train and measure judges on them.",
    epilog="Example: compbench judge dataset runs/train runs/test --out data/videos",
    no_args_is_help=True,
    rich_markup_mode=None,
)

_LONGEST_GOAL = 10_000

_Kind = Literal["small", "llm", "local"]
_Comparison = Literal["cosine", "exact"]
Kind = Annotated[_Kind, typer.Option("--judge", help="Fitted here, on a server, or from Hugging Face.")]
Name = Annotated[str, typer.Option(help="A file that `judge train` wrote, or a model's name or folder.")]
BaseUrl = Annotated[str | None, typer.Option(help=f"For llm: the server. The key is {KEY}.")]
Pruned = Annotated[_Comparison | None, typer.Option(help="For llm and local: by default none.")]
Pruning = Annotated[_Comparison, typer.Option(help="How a token is compared with the one before.")]
ReplyTokens = Annotated[int, typer.Option(min=1, help="For llm and local: the most in a reply.")]
Video = Annotated[Path, typer.Argument(metavar="VIDEO", help="A recording of at most 100 seconds.")]
Data = Annotated[Path, typer.Argument(metavar="DIR", help="A folder that `judge dataset` wrote.")]


@judge.command()
def video(
    run: Annotated[Path, typer.Argument(metavar="DIR", help="A run with screenshots.")],
    out: Annotated[Path, typer.Option(help="A new .mp4 file.")],
    task: Annotated[str | None, typer.Option(help="Which episode, if there are several.")] = None,
    seed: Annotated[int | None, typer.Option(help="Likewise.")] = None,
    repeat: Annotated[int | None, typer.Option(help="Likewise.")] = None,
    as_json: AsJson = False,
) -> None:
    """Write an episode as an MP4, with one frame a step.

    Example: compbench judge video runs/first --task l1.order.chair --seed 0 --out order.mp4
    """
    from compbench.judge.video import write_episode

    frames = write_episode(RunFolder.open(run), {"task": task, "seed": seed, "repeat": repeat}, out)
    print_json({"out": str(out), "frames": frames}) if as_json else print(f"Wrote {frames} frames to {out}.")


@judge.command()
def prune(
    video: Video,
    out: Annotated[Path, typer.Option(help="A new .png file.")],
    pruning: Pruning = "exact",
    as_json: AsJson = False,
) -> None:
    """Draw what token pruning keeps of a video.

    Example: compbench judge prune order.mp4 --out kept.png
    """
    from compbench.judge.video import draw_kept

    kept = draw_kept(video, pruning, out)
    if as_json:
        print_json({"out": str(out), "tokens": kept.size, "kept": int(kept.sum())})
    else:
        print(f"It keeps {kept.sum():,} of {kept.size:,} tokens, or {kept.mean():.1%}. See {out}.")


@judge.command()
def dataset(
    runs: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Runs of the oracle.")],
    out: Annotated[Path, typer.Option(help="A new folder, or a dataset to go on with.")],
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Make four examples of each fitting episode, by playing it again with one parameter changed.

    Exits 1 if the harness failed in an episode.

    Example: compbench judge dataset runs/train runs/test --out data/videos
    """
    from compbench.judge.building import building
    from compbench.judge.dataset import Kind as ExampleKind

    with building([RunFolder.open(run) for run in runs], out) as build:
        list(with_progress(build.play(workers), len(build.waiting), "Episodes"))
        card = build.finish().card
    if as_json:
        print_json(card.model_dump())
    else:
        kinds = get_args(ExampleKind)
        rows = ([split, *(counts[kind] for kind in kinds)] for split, counts in card.examples.items())
        print_table(["Split", "Successes", "Changed goals", "Faulty runs"], rows)
        for reason, count in card.left_out.items():
            print(f"Left out {count:,}: {reason}.")
        print(f"\nThe dataset is in {out.resolve()}")
    raise typer.Exit(bool(build.faults))


@judge.command()
def train(
    data: Data,
    out: Annotated[Path, typer.Option(help="A new .json file.")],
    pruning: Pruning = "exact",
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Fit the small judge, and its three baselines, on a dataset's train split.

    Example: compbench judge train data/videos --out judge.json
    """
    from compbench.judge.dataset import Dataset
    from compbench.judge.evaluation import VIEWS
    from compbench.judge.small import fitting
    from compbench.judge.small.judge import Stored

    source = Dataset.open(data)
    examples = source.examples("train")
    write, samples = new_file(out, ".json"), fitting.samples(source, examples, pruning, workers)
    read = list(with_progress(samples, len(examples), "Examples"))
    views = {view: fitting.fit(read, view) for view in with_progress(read[0].views, len(VIEWS), "Networks")}
    write(Stored(pruning=pruning, views=views).model_dump_json().encode())
    summary = {"out": str(out), "examples": len(examples)}
    print_json(summary) if as_json else print(f"Wrote {out}, fitted on {len(examples):,} examples.")


@judge.command("eval")
def evaluate(
    data: Data,
    model: Name,
    kind: Kind = "small",
    split: Annotated[Literal["train", "seen", "held-out"], typer.Option(help="Which examples.")] = "held-out",
    limit: Annotated[int | None, typer.Option(min=4, help="The most examples, in whole fours.")] = None,
    baselines: Annotated[bool, typer.Option(help="They take twice as many questions again.")] = True,
    out: Annotated[Path | None, typer.Option(help="A JSONL file of replies, to keep or go on with.")] = None,
    base_url: BaseUrl = None,
    pruning: Pruned = None,
    reply_tokens: ReplyTokens = 1024,
    as_json: AsJson = False,
) -> None:
    """Measure a judge, beside what it gets from the last frame, the goal or the video alone.

    Example: compbench judge eval data/videos --judge small --model judge.json
    """
    from compbench.judge.dataset import Dataset
    from compbench.judge.evaluation import VIEWS, Evaluation

    source, views = Dataset.open(data), VIEWS if baselines else VIEWS[:1]
    examples = source.examples(split)[: limit and limit // 4 * 4]
    chosen = _judge(kind, model, base_url, pruning, reply_tokens)
    name = f"{model}, pruning {pruning or 'none'}, {reply_tokens} tokens a reply"
    if kind == "small":  # the file may have been fitted again
        name = f"the small judge {sha256(Path(model).read_bytes()).hexdigest()[:12]}"
    evaluation = Evaluation(chosen, name, views, out)
    try:
        list(with_progress(evaluation.ask(source, examples), len(examples), "Examples"))
    except ServerError as fault:
        raise UsageError(f"{fault} With --out, the command goes on from where it stopped.") from None
    measured = evaluation.measure(examples)
    if as_json:
        print_json(measured.model_dump())
        return
    rows = {"All": measured.all} | {f"  {fault}": scores for fault, scores in measured.faults.items()}
    rows |= {f"Baseline: {view}": scores for view, scores in measured.baselines.items()}
    headings = ["False accepts", "Accuracy", "Precision", "Recall", "Temporal IoU", "Coverage", "Unparsed"]
    print_table(["", *headings, "Examples"], ([name, *_cells(scores)] for name, scores in rows.items()))


@judge.command()
def score(
    video: Video,
    goal: Annotated[str, typer.Option(help="What was to be done.")],
    model: Name,
    kind: Kind = "small",
    base_url: BaseUrl = None,
    pruning: Pruned = None,
    reply_tokens: ReplyTokens = 1024,
    as_json: AsJson = False,
) -> None:
    """Judge one recording. Exits 1 if the judge's reply is no verdict.

    Example: compbench judge score order.mp4 --goal 'Order two chairs.' --model judge.json
    """
    from compbench.judge.video import read

    if not any(map(str.isalnum, goal)) or len(goal) > _LONGEST_GOAL:
        raise UsageError(f"--goal says what was to be done, in at most {_LONGEST_GOAL:,} characters.")
    frames = read(video)
    try:
        prediction = _judge(kind, model, base_url, pruning, reply_tokens)(goal, frames)
    except ServerError as fault:
        raise UsageError(str(fault)) from None
    if as_json:
        print_json({**prediction.model_dump(), "step": prediction.step})
    elif prediction.correct is None:
        print(f"The judge's reply is no verdict: {inert(prediction.reply)}")
    else:
        where = f" The first error is at step {prediction.step}." if prediction.step else ""
        print("Correct." if prediction.correct else f"Incorrect.{where}")
    raise typer.Exit(prediction.correct is None)


def _judge(kind: _Kind, name: str, url: str | None, pruning: _Comparison | None, tokens: int) -> "Judge":
    if (kind == "llm") != bool(url):
        raise UsageError("--judge llm needs --base-url, and no other judge takes it.")
    if url:
        from compbench.judge.served import ServedJudge

        url = checked_url(url)
        model = Model(name=name, base_url=url, reply_tokens=tokens, timeout=600, part="judge")
        return ServedJudge(model, pruning)
    if kind == "local":
        from compbench.judge.local import LocalJudge

        with unguarded():  # for the bars of its download
            return LocalJudge(name, pruning, tokens)
    if pruning:
        raise UsageError("The small judge prunes as it was trained to. Leave out --pruning.")
    from compbench.judge.small.judge import SmallJudge

    return SmallJudge.open(Path(name))


def _cells(scores: "Metrics") -> list[object]:
    shares = [scores.false_accepts, scores.accuracy, scores.precision, scores.recall]
    shown = ["-" if share is None else f"{share:.1%}" for share in (*shares, scores.coverage)]
    shown.insert(4, "-" if scores.temporal_iou is None else f"{scores.temporal_iou:.2f}")
    return [*shown, scores.unparsed, scores.examples]
