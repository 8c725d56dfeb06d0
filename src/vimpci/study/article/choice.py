"""The claims under each reading of the original that was tried, and the one that they choose."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from vimpci.study.article.claims import Claim, outcome
from vimpci.study.article.evidence import Evidence
from vimpci.study.reading import Reading

POINTS = {"reproduced": 1, "partly reproduced": 0.5, "undecided": 0, "not reproduced": -1}
MARGIN = 1  # points; a lead that small may be chance, and leaves the choice to the text


def scored_readings(
    claims: Sequence[Claim],
    tried: Sequence[Sequence[str]],
    tables: Mapping[str, pd.DataFrame],
    labels: Mapping[str, str],
) -> list[dict[str, Any]]:
    """For each reading, from the plainest on: its departures, each claim's outcome, its points."""
    scored = []
    for reading in sorted(map(Reading.of, tried), key=lambda reading: reading.plainness):
        own = (tables[name] for name in ("readings", "readings_benchmark"))
        evidence = Evidence(*(table[table["reading"] == reading.name] for table in own))
        outcomes = {claim.key: outcome(claim, evidence, labels) for claim in claims}
        points = sum(POINTS[found["verdict"]] for found in outcomes.values())
        scored.append(
            {"departures": list(reading.departures), "claims": outcomes, "points": points}
        )
    return scored


def choose(scored: Sequence[Mapping[str, Any]]) -> list[str]:
    """Of the readings within `MARGIN` of the most points, the one with the fewest departures.

    Examples
    --------
    >>> points = {(): 3, ("a",): 9, ("b",): 8.5, ("a", "b"): 9.5}
    >>> choose([{"departures": list(d), "points": p} for d, p in points.items()])
    ['a']
    """
    most = max(reading["points"] for reading in scored)
    close = (reading for reading in scored if reading["points"] >= most - MARGIN)
    return min(close, key=lambda one: (len(one["departures"]), -one["points"]))["departures"]
