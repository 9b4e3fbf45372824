"""Draw an evaluation: precision against recall, and confidence against the share that is right."""

from pathlib import Path

from matplotlib.figure import Figure

from kgupdate.errors import InputError
from kgupdate.training.evaluation import Evaluation


def check_name(path: Path) -> None:
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"{path}: the name of a plot must end in .png, .svg or .pdf")


def draw(evaluation: Evaluation, path: Path) -> None:
    figure = Figure(figsize=(9, 4), layout="constrained")
    curve, calibration = figure.subplots(1, 2)

    scores = [score for step in range(100) if (score := evaluation.at(step / 100).score()).predicted]
    chosen = evaluation.score()
    curve.plot([score.recall for score in scores], [score.precision for score in scores])
    curve.plot(chosen.recall, chosen.precision, "o", label=f"threshold {evaluation.threshold:.2f}, F1 {chosen.f1:.3f}")
    curve.set(title="Precision against recall", xlabel="recall", ylabel="precision", xlim=(0, 1), ylim=(0, 1.02))
    curve.legend(loc="lower left")

    bands = evaluation.calibration()
    calibration.plot([0, 1], [0, 1], ":", color="grey")
    calibration.plot([band.confidence for band in bands], [band.right for band in bands], "o-")
    for band in bands:
        calibration.annotate(band.facts, band[:2], xytext=(4, -10), textcoords="offset points", size=7)
    calibration.set(title="Calibration, with the number of facts", xlabel="confidence", ylabel="share right")
    for axes in (curve, calibration):
        axes.grid(alpha=0.3)
    figure.savefig(path, dpi=110)
