// The article. Every result in it comes from facts.json, which vimpci.study.article computes.
#import "parts.typ": *

#let title = [Intervals for random-forest importance with missing data: \
  a replication, and a method built for coverage]

#set document(title: title, author: "The vimpci developers")
#set page(paper: "a4", margin: (x: 2.5cm, y: 2.4cm), numbering: "1")
#set text(font: "Libertinus Serif", size: 10.5pt, lang: "en", region: "GB")
#set par(justify: true)
#set heading(numbering: "1.1")
#set math.equation(numbering: "(1)")
#show heading: set block(above: 1.5em, below: 0.8em)
#show figure.caption: it => align(left, text(size: 9pt)[
  *#it.supplement #context it.counter.display(it.numbering).* #it.body
])
#show figure.where(kind: table): set figure.caption(position: top)
#show <claims-table>: set block(breakable: true)
#show figure.caption: set block(sticky: true)

#align(center)[
  #par(justify: false, text(size: 15.5pt, weight: "bold", hyphenate: false, title))
  The vimpci developers · #run.date
]

#block(inset: (x: 1cm, y: 0.4em), text(size: 9.5pt)[
  *Abstract.* Föge and Pauly asked whether confidence intervals for random-forest permutation
  importance survive the imputation of missing values. We rebuilt their study from its text, with new
  code for every step, and turned #facts.claims.len() of their statements into tests. The verdicts
  are #tally(facts.claims, "reproduced", "not reproduced", "undecided").
  #if known("rubin_gain") [
    For features that matter, pooling imputations by Rubin's rules covers
    #direction(numbers.rubin_gain, "more often than", "less often than", "not clearly more or less often than")
    imputing once, by a difference of #estimate(numbers.rubin_gain).
  ]
  We also measure how far the simulated truth lies from the population importance, and propose an
  interval that combines imputation under a flexible outcome model with a half-sample variance.
  #if known("default", "mice_rubin") [
    Its mean coverage for those features is #estimate(numbers.default) at a nominal
    #percent(run.level), against #estimate(numbers.mice_rubin) for mice with Rubin's rules, the
    original's recommendation. On samples from real tables it can cover less.
  ]
  Parentheses hold Monte Carlo standard errors.
])

#let parts = (
  simulation: "The original's simulated results",
  ours: "Our method's results on the original's design",
  extensions: "The extension suite's results",
  benchmark: "The results on real data",
)
#block(stroke: 0.5pt, inset: 8pt, width: 100%, text(size: 9.5pt)[
  *Scale of this run: #raw(run.scale).* It has #run.conditions of the original's 216 conditions,
  with #replicates("paper") replicates of the original's methods (the original has 1,000) and
  #replicates("ours") of ours. The truth comes from #replicates("truth") data sets, the extension
  suite has #replicates("extensions") replicates, and the real data #replicates("real_data") repeats.
  #if not run.faithful [
    *It departs from the original's set-up, so it gives no verdicts:* it has
    #counted(run.functions, "function"), #run.n_trees trees, #run.n_subsamples subsamples, a level of
    #percent(run.level), and takes the original's truth from $n = #run.truth_size$.
  ]
  The run took #fixed(run.core_hours, digits: if run.core_hours < 1 { 2 } else { 1 }) core-hours with
  vimpci #run.version#if run.commit != none [ at commit #raw(run.commit.slice(0, 10))#if run.modified [ (with local changes)]]
  and seed #run.seed.
  #for (part, origin) in run.kept [
    #parts.at(part) are kept from a run of #origin.date#if origin.commit != none [ at commit #raw(origin.commit.slice(0, 10))].
  ]
])

#include "methods.typ"
#include "results.typ"
#include "claims.typ"
#include "default.typ"
#include "discussion.typ"

#text(size: 9.5pt, bibliography("references.bib", title: "References", style: "apa"))

#place.flush()
#include "appendix.typ"
