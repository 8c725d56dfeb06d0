#import "parts.typ": *

= The original's claims

@claims-table restates the findings of the original's sections 5 to 7 as tests. The original reads its
results from box plots and seldom gives a number. We use means over a group's features, take the
features that matter where a claim names no group, and read "reliable" as a coverage above 0.90,
"collapses" as below 0.80, "close to zero" as below 0.20 and "similar" as within 0.03.

A claim consists of one or more comparisons, such as one for each method. A comparison _holds_ if its
#percent(facts.rules.confidence) $t$ interval, widened by Bonferroni's correction for the claim's
comparisons, lies wholly within the claimed range, and _fails_ if it lies wholly outside. A claim is
_reproduced_ if all its comparisons hold, _not reproduced_ if one fails, and _undecided_ otherwise.
Where the original says only that something can happen, one comparison that holds is enough, and all
must fail to refute it. A comparison that was not run, or has fewer than
#facts.rules.claim_replicates replicates, neither holds nor fails. The verdicts are
#tally(facts.claims, "reproduced", "not reproduced", "undecided").

On the real data, _shift_ is the mean distance of the centres from those on complete data, _margin_ is
the mean room by which the intervals enclose the complete data's, _gap_ is the widest space between
the two, and _longest_ is the greatest length. Their errors are upper bounds: we add the features'
errors as if they were perfectly correlated.

#let failed(..keys) = facts.claims.filter(row => (
  row.verdict == "not reproduced" and row.key in keys.pos()
))
#let cited(rows) = (
  (if rows.len() == 1 { "claim " } else { "claims " }) + listed(rows.map(row => str(row.number)))
)
#let refuted = with-verdict(facts.claims, "not reproduced")

#if refuted.len() > 0 [
  == Where we disagree

  A disagreement can come from our code, from our reading, or from the original. To tell them apart we
  ran a side experiment, on other data than the main run's (@inquiry-table). It gives the same data sets
  to our code under several readings, and to R's own mice and randomForestSRC under ours.

  #let trials = facts.inquiry.disagreements
  #let trial(experiment, reading, method, measure) = trials.find(row => (
    (row.experiment, row.method, row.measure) == (experiment, method, measure) and row.reading == reading
  ))
  #let tried(..which) = {
    let found = trial(..which)
    with-error(found.value, found.mcse, digits: 2)
  }
  #let (ours, in-r) = ("Our reading", "Our reading, in R's packages")
  #let lines = trials.filter(row => row.measure == "noise")
  #figure(
    ruled(
      7,
      ("Holes", "Reading", "Imputer", "Noise", "Moderate", "High", "Replicates"),
      lines
        .enumerate()
        .map(((i, row)) => {
          let above = if i > 0 { lines.at(i - 1) } else { (experiment: none) }
          let same-holes = above.experiment == row.experiment
          (
            if same-holes { "" } else { upper(row.experiment) },
            if same-holes and above.reading == row.reading { "" } else { curly(row.reading) },
            facts.labels.at(row.method, default: row.method),
            ..("noise", "moderate", "high").map(tried.with(row.experiment, row.reading, row.method)),
            str(row.replicates),
          )
        }),
      align: (x, _) => if x < 3 { left } else { right },
    ),
    caption: [Coverage after a single imputation under other readings of the original, for the twelve
      functions at $n = 250$ and a nominal rate of 50%. The truth comes from 250 data sets.],
    placement: auto,
  ) <inquiry-table>

  *Our code.* R's packages give what our code gives, within the wide errors of
  #trial("mar", in-r, "mice", "noise").replicates replicates. We could not run missRanger and mixgb
  themselves; the compendium tests ours against their recorded results on a single data set.

  #let partly = refuted.filter(row => row.held > row.failed)
  #if partly.len() > 0 [
    *Exceptions.* Our rule is strict: one clear exception refutes a claim. In #cited(partly), more
    comparisons hold than fail, so the original describes a tendency that we see too.
  ]

  #let severity = failed(
    "noise_single_at_50", "missranger_under_half", "missranger_near_zero", "single_under_half",
  )
  #if severity.len() > 0 [
    *How bad single imputation is.* It does less harm here than the original reports
    (#cited(severity)). Two readings move our results towards the original's. If the MAR rate is a share
    of all rows, and not of the lower half as its text says, twice as many cells go. Noise features are
    then covered at #tried("mar", "The rate is a share of all rows", "mice", "noise") after mice and
    #tried("mar", "The rate is a share of all rows", "mixgb", "noise") after mixgb, and moderate ones at
    #tried("mar", "The rate is a share of all rows", "missranger", "moderate") after missRanger. And if
    the imputer does not see the response, high-importance features are covered at
    #tried("mcar", "The imputer does not see y", "missranger", "high") under MCAR. That is the collapse
    which the original reports for missRanger, but here it befalls every imputer alike. Only a missRanger
    that was called differently from the other two would explain it.

    The original may also describe the whiskers of its box plots, where we test means. After missRanger,
    #percent(facts.missranger.under_half_mar) of the moderate features are covered less than half of the
    time at 50% MAR and $n >= 250$, and #percent(facts.missranger.near_zero_mcar) of the features that
    matter have a coverage below 0.20 at 50% MCAR.
  ]

  #let groups = failed("high_above_moderate", "moderate_hardest")
  #if groups.len() > 0 and known("high_over_moderate") [
    *Which features are hardest* (#cited(groups)). Over the original's imputation methods and all conditions, high-importance
    features are covered
    #direction(numbers.high_over_moderate, "more often than", "less often than", "about as often as")
    moderate ones, by a difference of #estimate(numbers.high_over_moderate). An imputer that dilutes
    every importance by the same share does most harm where the interval is short beside the
    importance. The groups are also not the original's: it counts 55 features that matter where its
    formulas use 60, and does not say which five it treats as noise. By default randomForestSRC
    divides importances by the response's variance, which ranks them otherwise. But that reading helps
    the moderate group, and so leads away from the original's finding.
  ]

  #let rivals = refuted.filter(row => row.section != "6" and "mixgb" in row.decisive)
  #if rivals.len() > 0 [
    *Comparisons with mixgb* (#cited(rivals)). The original names no type of matching, and the package
    matches only when asked to. One donor in place of five, which comes close to no matching, changes
    little. But mixgb is the imputer that suffers most if MAR deletes twice as many cells: its coverage of
    high-importance features falls from #tried("mar", ours, "mixgb", "high") to
    #tried("mar", "The rate is a share of all rows", "mixgb", "high").
  ]

  #let by-truth = facts.claims.filter(row => (
    (row.verdict, row.verdict_at_matching_n).dedup().filter(word => (
      word in ("reproduced", "not reproduced")
    )).len() == 2
  ))
  #if by-truth.len() > 0 and known("rubin_500") [
    *The truth's sample size.* The truth at the matching $n$ reverses the verdict on #cited(by-truth).
    Such a verdict describes the choice of truth as much as the intervals. At $n = 500$, Rubin's intervals cover the
    original's truth at a rate of #estimate(numbers.rubin_500_original), and their own at
    #estimate(numbers.rubin_500). A truth from fewer rows can hide the importance that imputation
    loses.
  ]

  #let real = refuted.filter(row => row.section == "6")
  #if real.len() > 0 [
    *Real data* (#cited(real)). The original describes a figure that we have not seen. It does
    not list its columns or their coding, and California and Bike each exist in more than one version.
    #if failed("bike_mixgb_stays").len() > 0 [
      #let factor = "The hour is a factor"
      In Bike, the cause is probably our reading. The feature that moves is the hour (@figure3), which we
      take as a number. Rentals peak twice a day, so matching on a predicted mean fills in hours between
      the peaks. Its importance then moves by #tried("bike", ours, "mice", "shift") interval lengths after
      mice and #tried("bike", ours, "mixgb", "shift") after mixgb. If the hour is a factor, with the hours
      1 to 5 as one level, mixgb classifies it. The shifts are then #tried("bike", factor, "mice", "shift")
      and #tried("bike", factor, "mixgb", "shift"), which is the original's pattern
      (#trial("bike", factor, "mixgb", "shift").replicates repeats).

    ]
    #if failed("wine_wider").len() > 0 [
      For Wine, we measured the longest interval of mice with Rubin's rules in each repeat, in lengths of
      the complete data's. It is #tried("wine", ours, "mice_rubin", "longest") with our code
      (#trial("wine", ours, "mice_rubin", "longest").replicates repeats),
      #tried("wine", in-r, "mice_rubin", "longest") with R's packages
      (#trial("wine", in-r, "mice_rubin", "longest").replicates repeats), and
      #tried("wine", "Quality is a class", "mice_rubin", "longest") if quality is a class. Neither our code
      nor that reading accounts for the original's factor of two or three.
    ]
  ]
]

#place.flush() // or figures would cut the long table into pieces
#let small(body) = text(size: 7pt, fill: luma(70), body)
#figure(
  ruled(
    (auto, 1fr, 2.7cm, 3.4cm, 1.6cm, 1.8cm),
    ("", "Claim (section)", "Test", "Our figure", "Verdict", [Matching~$n$]),
    facts.claims.map(row => (
      str(row.number),
      [#curly(row.claim) (#row.section)],
      [#row.test \ #small[#if row.comparisons > 1 [
        #row.needs of #row.comparisons: #row.held hold, #row.failed fail
      ]]],
      if row.value == none [not run] else [
        #estimate(row) [#row.replicates] \ #small(row.decisive)
      ],
      verdict(row.verdict),
      verdict(row.verdict_at_matching_n),
    )),
    size: 8pt,
    lines: true,
  ),
  caption: [The original's claims. Our figure is that of the decisive comparison, named below it: the
    least favourable where all must hold, the most favourable where one is enough. Its Monte Carlo
    error is in parentheses and its replicates in brackets; Δ marks a difference. The verdict uses the
    original's truth, and the last column the truth at the matching $n$.],
) <claims-table>
