"""Out-of-bag permutation importance of one complete table."""

from dataclasses import replace

from vimpci.dataset import Dataset
from vimpci.forest.forester import Forester
from vimpci.forest.node_size import with_node_size
from vimpci.forest.ranks import Ranked, rank
from vimpci.forest.scoring import Importance
from vimpci.forest.settings import PAPER_FOREST, PAPER_MEASURE, ForestSettings, Measure
from vimpci.forest.shadows import with_shadows
from vimpci.runtime.seeds import Seed
from vimpci.runtime.workers import SERIAL, Workers


def importance(
    data: Dataset,
    seed: Seed,
    forest: ForestSettings = PAPER_FOREST,
    measure: Measure = PAPER_MEASURE,
    workers: Workers = SERIAL,
) -> Importance:
    """Grow a forest on complete data and measure each feature's importance."""
    ranked = rank(data)
    return ranked_importance(
        ranked, seed, with_node_size(forest, ranked, workers), measure, workers
    )


def ranked_importance(
    ranked: Ranked, seed: Seed, forest: ForestSettings, measure: Measure, workers: Workers
) -> Importance:
    """Likewise, once the features are ranked and the node size is chosen."""
    if not measure.corrected:
        return Forester(ranked, forest, measure).importance(seed, workers)
    found = with_shadows(ranked, forest, measure, seed.child("shadows"), 1, workers)
    values = found.real - found.shadows.mean(axis=0)
    # Shadows would make its predictions worse, so these come from a forest without them.
    plain = Forester(ranked, forest, replace(measure, n_shuffles=0)).importance(seed, workers)
    return plain._replace(values=values, baseline=found.baseline)
