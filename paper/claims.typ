#import "parts.typ": *

= The original's claims <verdicts>

@claims-table in the appendix restates the findings of the original's sections 5 to 7 as tests. The original reads its
results from box plots and seldom gives a number. We use means over a group's features and the original's truth, take the
features that matter where a claim names no group, and read "reliable" as a coverage above 0.90,
"collapses" as below 0.80, "close to zero" as below 0.20 and "similar" as within 0.03.

A claim consists of one or more comparisons, such as one for each method. A comparison _holds_ if its
#percent(facts.rules.confidence) $t$ interval, widened by Bonferroni's correction for the claim's
comparisons, lies wholly within the claimed range, and _fails_ if it lies wholly outside. One that was
not run, or has fewer than #facts.rules.claim_replicates replicates, does neither. A claim is
_reproduced_ if all its comparisons hold, _partly reproduced_ if some fail but more than half hold, and
_not reproduced_ if half or more fail. Where the original says "often", half must hold, and more than
half must fail to refute it. Where it says only that something can happen, one comparison that holds is
enough, and all must fail to refute it. Any other claim is _undecided_, and one with two tests gets the
worse of their verdicts. The verdicts are #tally(facts.claims, ..verdicts).

On the real data, _shift_ is the mean distance of the centres from those on complete data, _margin_ is
the mean room by which the intervals enclose the complete data's, _gap_ is the widest space between
the two, and _longest_ is the greatest length. Their errors are upper bounds: we add the features'
errors as if they were perfectly correlated.

#let failed(..keys) = facts.claims.filter(row => (
  row.verdict == "not reproduced" and row.key in keys.pos()
))
#let refuted = with-verdict(facts.claims, "not reproduced")

#if refuted.len() > 0 [
  == Where we disagree

  A disagreement can come from our code, from our reading, or from the original. The compendium's tests
  compare our forests and imputers with values recorded from the R packages, for missRanger and mixgb
  on a single data set. @choice tries other readings.
  #if facts.trial != none {
    let under(row) = facts.trial.readings.map(reading => reading.claims.at(row.key).verdict)
    let mended = refuted.filter(row => under(row).any(word => word in verdicts.slice(0, 2)))
    let never = refuted.filter(row => row not in mended)
    if mended.len() > 0 [Under at least one of them, #cited(mended) would be reproduced wholly or in part. ]
    if never.len() > 0 [None of them reproduces #cited(never).]
  }

  #let severity = failed(
    "noise_single_at_50", "missranger_under_half", "missranger_near_zero", "single_under_half",
  )
  #if severity.len() > 0 [
    *How bad single imputation is.* It does less harm here than the original reports
    (#cited(severity)). The original may describe the whiskers of its box plots, where we test means.
    After missRanger, #percent(facts.missranger.under_half_mar) of the moderate features are covered less
    than half of the time at 50% MAR and $n >= 250$, and #percent(facts.missranger.near_zero_mcar) of the
    features that matter have a coverage below 0.20 at 50% MCAR, both against the original's truth.
  ]

  #let repair = failed("rubin_high_at_30", "mice_rubin_reliable", "rubin_often_nominal")
  #if repair.len() > 0 and known("rubin_mild_high", "rubin_mild_moderate") [
    *How far Rubin's rules go.* They repair less here than the original reports (#cited(repair)). At $n >= 250$ and
    up to 30% missing, they cover the high-importance features at a rate of #of-original(numbers.rubin_mild_high), and the
    moderate ones at #of-original(numbers.rubin_mild_moderate). They allow for the variance of imputation and
    not for its bias.
  ]

  #let groups = failed("high_above_moderate", "moderate_hardest")
  #if groups.len() > 0 and known("high_over_moderate") [
    *Which features are hardest* (#cited(groups)). Over the original's imputation methods and all conditions, high-importance
    features are covered
    #direction(numbers.high_over_moderate.original, "more often than", "less often than", "about as often as")
    moderate ones, by a difference of #of-original(numbers.high_over_moderate). An imputer that dilutes
    every importance by the same share does most harm where the interval is short beside the
    importance. The groups are also not the original's: it counts 55 features that matter where its
    formulas use 60, and does not say which five it treats as noise.
  ]

  #let by-truth = facts.claims.filter(row => (
    (row.verdict, row.verdict_at_matching_n).dedup().filter(word => (
      word in ("reproduced", "not reproduced")
    )).len() == 2
  ))
  #if by-truth.len() > 0 and known("rubin_500") [
    *The truth's sample size.* The matching truth reverses the verdict on #cited(by-truth).
    Such a verdict describes the choice of truth as much as the intervals. At $n = 500$, Rubin's intervals cover the
    original's truth at a rate of #estimate(numbers.rubin_500.original), and the matching one at
    #estimate(numbers.rubin_500). A truth from fewer rows can hide the importance that imputation
    loses.
  ]

  #let real = refuted.filter(row => row.section == "6")
  #if real.len() > 0 [
    *Real data* (#cited(real)). The original describes a figure that we have not seen. It does
    not list its columns or their coding, and California and Bike each exist in more than one version.
    #if failed("bike_mixgb_stays").len() > 0 and "calendar_factors" not in run.reading.at("benchmark", default: ()) [
      In Bike, the feature that moves is the hour (@figure3), which this run takes as a number. Rentals
      peak twice a day, so a predicted mean fills in hours between the peaks.
    ]
  ]
]
