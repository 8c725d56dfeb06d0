"""A methods paragraph for a manuscript, with its references."""

from collections.abc import Iterator
from importlib.metadata import version

from vimpci.inference.jackknife import Jackknife
from vimpci.report.outcome import Outcome
from vimpci.report.performance import metric_name, prediction, time_unit
from vimpci.report.spelling import percent
from vimpci.report.summary import level_name
from vimpci.wording import counted, listed, printable

_REFERENCES = {
    "Bartlett et al., 2015": "Bartlett, J. W., Seaman, S. R., White, I. R. and Carpenter, J. R. "
    "(2015). Multiple imputation of covariates by fully conditional specification: accommodating "
    "the substantive model. Statistical Methods in Medical Research 24(4), 462–487.",
    "Benjamini and Hochberg, 1995": "Benjamini, Y. and Hochberg, Y. (1995). Controlling the false "
    "discovery rate: a practical and powerful approach to multiple testing. Journal of the Royal "
    "Statistical Society B 57(1), 289–300.",
    "Breiman, 2001": "Breiman, L. (2001). Random forests. Machine Learning 45(1), 5–32.",
    "Chipman et al., 2010": "Chipman, H. A., George, E. I. and McCulloch, R. E. (2010). BART: "
    "Bayesian additive regression trees. The Annals of Applied Statistics 4(1), 266–298.",
    "Deng and Lumley, 2024": "Deng, Y. and Lumley, T. (2024). Multiple imputation through XGBoost. "
    "Journal of Computational and Graphical Statistics. doi:10.1080/10618600.2023.2252501.",
    "Föge and Pauly, 2025": "Föge, N. and Pauly, M. (2025). Confidence intervals for random forest "
    "permutation importance with missing data. arXiv:2507.13918.",
    "He and Zaslavsky, 2012": "He, Y. and Zaslavsky, A. M. (2012). Diagnosing imputation models by "
    "applying target analyses to posterior replicates of completed data. Statistics in Medicine "
    "31, 1–18.",
    "Ishwaran and Lu, 2019": "Ishwaran, H. and Lu, M. (2019). Standard errors and confidence "
    "intervals for variable importance in random forest regression, classification, and survival. "
    "Statistics in Medicine 38(4), 558–582.",
    "Nembrini et al., 2018": "Nembrini, S., König, I. R. and Wright, M. N. (2018). The revival of "
    "the Gini importance? Bioinformatics 34(21), 3711–3718.",
    "Royston and Parmar, 2013": "Royston, P. and Parmar, M. K. B. (2013). Restricted mean survival "
    "time: an alternative to the hazard ratio for the design and analysis of randomized trials "
    "with a time-to-event outcome. BMC Medical Research Methodology 13, 152.",
    "Rubin, 1987": "Rubin, D. B. (1987). Multiple Imputation for Nonresponse in Surveys. Wiley.",
    "Shao and Wu, 1989": "Shao, J. and Wu, C. F. J. (1989). A general theory for jackknife "
    "variance estimation. The Annals of Statistics 17(3), 1176–1197.",
    "Stekhoven and Bühlmann, 2012": "Stekhoven, D. J. and Bühlmann, P. (2012). MissForest: "
    "non-parametric missing value imputation for mixed-type data. Bioinformatics 28(1), 112–118.",
    "Strobl et al., 2008": "Strobl, C., Boulesteix, A.-L., Kneib, T., Augustin, T. and Zeileis, A. "
    "(2008). Conditional variable importance for random forests. BMC Bioinformatics 9, 307.",
    "van Buuren and Groothuis-Oudshoorn, 2011": "van Buuren, S. and Groothuis-Oudshoorn, K. "
    "(2011). mice: multivariate imputation by chained equations in R. Journal of Statistical "
    "Software 45(3), 1–67.",
}
_IMPUTERS = {
    "bart": "from a joint model of features and target (Bartlett et al., 2015) in which the "
    "target's mean and variance are sums of Bayesian trees (Chipman et al., 2010) and the features "
    "follow a Gaussian copula or, where that fitted poorly, are drawn from similar rows",
    "mice": "by chained equations with predictive mean matching (van Buuren and "
    "Groothuis-Oudshoorn, 2011)",
    "missranger": "by chained random forests (Stekhoven and Bühlmann, 2012) with predictive mean "
    "matching",
    "mixgb": "by gradient boosting with predictive mean matching (Deng and Lumley, 2024)",
}
_KINDS = {
    "tree": "the rise in each tree's out-of-bag {metric} when the feature is shuffled, averaged "
    "over the trees",
    "ensemble": "the rise in the {metric} of the forest's aggregated out-of-bag predictions when "
    "the feature is shuffled",
}


def methods(result: Outcome) -> tuple[str, list[str]]:
    """The paragraph, and the references that it cites."""
    settings = result.settings
    closing = (
        f"The analysis used vimpci {version('vimpci')} ({settings.preset} method) with seed "
        f"{settings.seed}."
    )
    parts = [*_data(result), *_importance(result), *_intervals(result), closing]
    paragraph = " ".join(parts)
    return paragraph, [entry for citation, entry in _REFERENCES.items() if citation in paragraph]


def _data(result: Outcome) -> list[str]:
    settings, n_features = result.settings, len(result.features)
    rows = counted(result.n_rows, "row")
    if result.n_clusters:
        rows += f" in {counted(result.n_clusters, 'cluster')}"
    if n_left_out := len(result.rows_left_out):
        rows += f", after leaving out {n_left_out:,} in which the target was missing"
        rows += ", or that had no event status or no weight" * bool(result.encoded.rows_dropped)
    sentences = [
        f"We predicted {printable(result.target)} from {counted(n_features, 'feature')} with a "
        f"random {result.task} forest (Breiman, 2001) of {counted(settings.n_trees, 'tree')}"
        f"{' for each completed set' * (settings.imputations > 1)}, using {rows}.",
        f"Each node tried {counted(settings.mtry, 'feature')} (mtry), and the node size, below "
        f"which nodes were not split, was {settings.node_size:,}.",
        *_design(result),
    ]
    if not result.n_missing:
        return [
            *sentences,
            f"No {'other ' * bool(result.encoded.absent)}feature had missing values.",
        ]
    how = "with other software"
    if settings.imputer:
        how = _IMPUTERS.get(settings.imputer, f"with {printable(settings.imputer)}")
    share = percent(result.n_missing / (result.n_rows * n_features))
    return [
        *sentences,
        f"Missing feature values ({counted(result.n_missing, 'cell')}, {share}) were assumed to be "
        f"missing at random and imputed {_times(settings.imputations)} {how}.",
    ]


def _design(result: Outcome) -> Iterator[str]:
    if (horizon := result.settings.horizon) is not None:
        yield (
            f"The target was the time to the event, restricted to a horizon of {horizon:,.10g} "
            f"{time_unit(result) or 'in its own units'} (Royston and Parmar, 2013), with "
            f"{counted(result.n_events, 'event')} before it."
        )
    if result.n_censored:
        yield (
            f"The {counted(result.n_censored, 'time')} censored before the horizon were imputed "
            f"{_times(result.settings.imputations)} from a model of Bayesian trees (Chipman et "
            "al., 2010), assuming that censoring is independent of the event given the features."
        )
    if result.effective_rows:
        yield (
            f"Sampling weights (effective sample size {result.effective_rows:,.0f}) entered the "
            "splits, the leaves, the shuffles and the errors, also in each subsample."
        )
    if absent := [printable(name) for name, _ in result.encoded.absent]:
        yield f"Gaps that mean 'does not apply' were a value of their own in {listed(absent, 10)}."


def _definition(result: Outcome, name: str = "importance") -> list[str]:
    settings = result.settings
    definition = _KINDS[settings.kind].format(metric=metric_name(result))
    sentences = [
        f"A feature's {name} is {definition}; it was shuffled {_times(settings.n_shuffles)} "
        f"for each tree."
    ]
    if settings.conditional:
        sentences = [
            "A feature's conditional importance (Strobl et al., 2008) is the rise in the "
            f"{metric_name(result)} of the forest's aggregated out-of-bag predictions when the "
            "feature is replaced by its prediction from the other features, by ridge regression "
            "and a forest, plus the residual of a row with a similar prediction; this was done "
            f"{_times(settings.n_shuffles)}."
        ]
    if settings.corrected:
        sentences.append(
            "To remove its bias for related features, the trees could also split on shadow "
            "features, a copy of the table with its rows in random order, with mtry doubled. Each "
            "shadow's importance was subtracted (as Nembrini et al., 2018, do for impurity)."
        )
    return sentences


def _importance(result: Outcome) -> list[str]:
    settings, sentences = result.settings, _definition(result)
    if ordinary := result.ordinary:
        beside = ordinary.settings
        sentences += [
            "For comparison, the ordinary importance is also reported, from the same data and a "
            f"forest of {counted(beside.n_trees, 'tree')} with node size {beside.node_size:,}.",
            *_definition(ordinary, "ordinary importance"),
        ]
    forest = "The conditional importance's forest" if ordinary else "The forest"
    if settings.corrected:
        forest = f"A forest of {counted(result.resampled.forest.n_trees, 'tree')} without shadows"
    if result.n_missing:
        forest += ", given cells that were imputed without the target,"
    sentences.append(f"{forest} predicted as follows: {prediction(result)}.")
    if settings.groups:
        groups = listed(map(printable, settings.groups), most=10)
        sentences.append(f"The columns of each group ({groups}) were shuffled together.")
    if evidence := result.encoded.dependence:
        sentences.append(f"The clusters were found from the data. {printable(evidence)}")
    if result.n_clusters:
        sentences.append("Bootstrap samples and subsamples were drawn by cluster.")
    return sentences


def _intervals(result: Outcome) -> list[str]:
    settings = result.settings
    unit = "clusters" if result.n_clusters else "rows"
    if isinstance(settings.variance, Jackknife):
        variance = (
            f"the delete-d jackknife on {settings.variance.n_subsamples} subsamples of √n {unit} "
            "(Ishwaran and Lu, 2019)"
        )
        form = "use the normal quantile"
    else:
        variance = (
            f"a jackknife over disjoint random parts of the {unit} (Shao and Wu, 1989), rescaled "
            "to the whole sample's strength of signal"
        )
        form = "are asymmetric score intervals with a t quantile,"
    sentences = [f"The variance of each importance was estimated by {variance}."]
    if settings.imputations > 1:
        sentences.append(
            "Importances and variances were pooled over the completed sets by Rubin's rules "
            "(Rubin, 1987; Föge and Pauly, 2025)."
        )
    if result.resampled.shifts is not None:
        sentences.append(
            "Each interval was extended by the imputer's bias, as found by deleting and imputing "
            "further cells (after He and Zaslavsky, 2012)."
        )
    return [
        *sentences,
        f"The {level_name(settings.level)} intervals {form} and are not adjusted for multiplicity.",
        "The one-sided p-values were adjusted to q-values (Benjamini and Hochberg, 1995), and "
        "features were reported whose interval lay above zero"
        + (f" with q ≤ {settings.fdr:g}." if settings.fdr < 1 else "."),
    ]


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count:,} times")
