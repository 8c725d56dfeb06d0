"""How well the forest predicts, in words, and the metric that it is measured by."""

import numpy as np

from vimpci.forest.skill import class_shares
from vimpci.report.outcome import Outcome
from vimpci.report.spelling import percent, rounded, shortened
from vimpci.tables.column import SECONDS_IN

_METRICS = {
    "squared_error": ("mean squared error", "squared units of {target}"),
    "absolute_error": ("mean absolute error", "units of {target}"),
    "misclassification": ("misclassification rate", "share of rows"),
    "brier": ("Brier score", "squared probability"),
    "log_loss": ("log loss", "nats"),
}
_HARDLY = 0.02  # of the error of guessing


def metric_name(result: Outcome) -> str:
    return _METRICS[result.settings.metric][0]


def units(result: Outcome) -> str:
    spelt = _METRICS[result.settings.metric][1]
    if unit := time_unit(result):
        return spelt.replace("units of {target}", unit)
    return spelt.format(target=shortened(result.target))


def time_unit(result: Outcome) -> str:
    """The unit of a time to an event that was given as durations; otherwise it is unknown."""
    unit = result.encoded.target.convention if result.encoded.target else None
    return unit if unit in SECONDS_IN else ""


def importance_name(result: Outcome) -> str:
    return "Conditional importance" if result.settings.conditional else "Importance"


def up_to(result: Outcome) -> str:
    """The words that follow the target's name, if it is a time with a horizon."""
    horizon = result.settings.horizon
    return "" if horizon is None else f" up to {horizon:,.10g} {time_unit(result)}".rstrip()


def headline(result: Outcome) -> str:
    """R² or AUC, and whether that is any better than guessing."""
    scores = result.performance
    explained = scores.get("r_squared", 1 - scores["error"] / scores["guessing_error"])
    parts = []
    if explained < _HARDLY:
        parts.append(f"{'hardly' if explained > 0 else 'no'} better than guessing")
    if "concordance" in scores:
        parts.append(f"out-of-bag concordance {scores['concordance']:.3f} (guessing: 0.5)")
    elif "auc" in scores:
        parts.append(f"out-of-bag AUC {scores['auc']:.3f} (guessing: 0.5)")
    elif "r_squared" in scores:
        parts.append(f"out-of-bag R² {explained:z.3f} (guessing: 0)")
    return "; ".join(parts)


def prediction(result: Outcome) -> str:
    """The headline, then each out-of-bag error beside that of guessing."""
    scores = result.performance
    errors = {metric_name(result): (scores["error"], scores["guessing_error"])}
    shares = class_shares(result.encoded.dataset) if result.classes else np.empty(0)
    if "brier" in scores:
        errors.setdefault("Brier score", (scores["brier"], sum(p * (1 - p) for p in shares) / 2))
    parts = [f"{name} {rounded(a)} (guessing: {rounded(b)})" for name, (a, b) in errors.items()]
    if "accuracy" in scores and result.settings.metric != "misclassification":
        parts.append(f"{percent(scores['accuracy'])} right (guessing: {percent(max(shares))})")
    return "; ".join(filter(None, [headline(result), *parts]))
