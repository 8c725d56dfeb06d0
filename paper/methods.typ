#import "parts.typ": *

= The question

A random forest ranks features by how much its error grows when one of them is shuffled
@breiman2001. #cite(<ishwaran2019>, form: "prose") gave that importance a confidence interval, for
complete data. Real tables have holes, and analysts fill them before they grow a forest.
#cite(<foege2025>, form: "prose"), "the original" below, asked what this does to the interval. They
reported that a single imputation ruins its coverage, that Rubin's rules for multiple imputation
repair part of the damage, and that no method can be trusted in small samples or with many holes.

We ask three things. Do those findings return when the study is rebuilt from its text alone? What
exactly are the intervals asked to cover? And can an interval keep its coverage where the original's
do not, without becoming too long to be of use?

= Methods <methods>

== Importance and its intervals

Each of $M$ trees is grown on a bootstrap sample of the $n$ rows. The rows $O_t$ that tree $t$ did not
draw serve as its test set. The importance of feature $j$ is the rise in a tree's squared error when
that feature is shuffled among those rows, averaged over the trees:
$ hat(I)_j = 1 / M sum_(t=1)^M 1 / abs(O_t) sum_(i in O_t)
  [(y_i - m_t (tilde(x)_i^j))^2 - (y_i - m_t (x_i))^2]. $ <importance>
Here $m_t$ is the tree's prediction and $tilde(x)_i^j$ is row $i$ after the shuffle. The forests have
$M = #run.n_trees$ trees and otherwise follow the original's settings for randomForestSRC.

The variance comes from a delete-$d$ jackknife @shao1989. New forests on $K = #run.n_subsamples$
subsamples of $b = floor(sqrt(n))$ rows give importances $hat(I)_(j k)$, and
$ v_j = b / ((n - b) K) sum_(k=1)^K (hat(I)_(j k) - hat(I)_j)^2. $ <jackknife>
The interval is $hat(I)_j plus.minus z sqrt(v_j)$, with $z$ a normal quantile. With $R$ completed data
sets, Rubin's rules @rubin1987 centre it on the mean of the $R$ importances and use the variance
$overline(v)_j + (1 + 1 slash R) B_j$: the mean of the jackknife variances, plus a multiple of the
sample variance $B_j$ of the importances.

== Imputers

All three imputers visit the incomplete columns in turn, predict each from the others, the response
among them, and copy the value of one of five observed rows with a similar prediction. They differ in
the predictor: Bayesian linear regression in mice @vanbuuren2011, a random forest in missRanger, which
descends from missForest @stekhoven2012, and boosted trees in mixgb @deng2024. The original compares
six methods: one imputation by each of the three, mice and mixgb with Rubin's rules over five sets,
and data with nothing missing.
#let as-read = run.reading.at("simulation", default: ())
#if "no_matching" in as-read [In this run mixgb fills in the prediction itself (@choice).]

We wrote the forest and the imputers anew in Python. The compendium's tests compare them with values
recorded from the R packages: importances, jackknife errors, imputation errors and the ground truth.

== Design

The twelve regression functions of the original's section 4, with 20 independent features, are each
sampled at $n$ = 100, 250 and 500.
Cells are then deleted completely at random (MCAR), or at random given the second feature (MAR), at
nominal rates of 10%, 30% and 50%. That makes 216 conditions.
#if "target_deleted" in as-read [
  The response is deleted and imputed like any feature (@choice).
] else [The response stays complete.]
#if "MAR" in facts.missingness [
  MAR touches only half of the rows, and deletes
  #listed(facts.missingness.MAR.map(row => percent(row.realised_rate, digits: 1))) of the cells at
  nominal rates of #listed(facts.missingness.MAR.map(row => percent(row.rate))).
  #if "mar_of_all_rows" not in as-read [The two mechanisms are therefore not comparable at equal nominal rates.]
]

The truth is the mean of @importance over many complete data sets with $n = 250$, and zero for
features that a function does not use. It sorts the 240 features into _noise_, the tenth with the
highest truth (_high importance_), and the rest (_moderate importance_). The _features that matter_
are the last two groups together. A truth that lies within #facts.rules.clear_errors of its own Monte
Carlo errors of zero is never ranked high.
#if facts.unclear_high.len() > 0 [
  The results for #listed(facts.unclear_high.keys().map(name => part-names.at(name, default: part-names.simulation)))
  predate this rule, and count #calc.max(..facts.unclear_high.values()) such features as high.
]

All methods and conditions of one $n$ see the same complete data in a given replicate, so comparisons
are paired. Monte Carlo standard errors @morris2019 stand in parentheses and treat a replicate as one
observation, however many features and conditions are pooled. They leave out the error of the
simulated truth.

The real-data benchmark deletes 10% of the cells, completely at random, from five tables: Boston
@harrison1978, California @pace1997, Concrete @yeh1998, Bike @fanaee2013 and Wine @cortez2009.
Boston's feature `B` builds in an assumption about race and house prices. We keep it to replicate the
original, and its importance is no finding.

We had the original's text, but neither its code nor its figures. @readings in the appendix lists the
places where the text leaves a choice, and what we chose. @choice explains the four choices that
results had to decide.
