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
  are #tally(facts.claims, ..verdicts).
  #if known("rubin_gain") [
    For features that matter, pooling imputations by Rubin's rules covers
    #direction(numbers.rubin_gain, "more often than", "less often than", "not clearly more or less often than")
    imputing once, by a difference of #estimate(numbers.rubin_gain).
  ]
  We also measure how far the simulated truth lies from the population importance, and propose an
  interval that combines imputation under a flexible outcome model with a half-sample variance.
  #if known("default", "mice_rubin") [
    With the response complete, it covers those features' truth at the matching sample size at a rate
    of #estimate(numbers.default), at a nominal #percent(run.level). Mice with Rubin's rules, the
    original's recommendation, reaches #estimate(numbers.mice_rubin) on the same data. Against the
    original's truth the two rates are #estimate(numbers.default_original) and
    #estimate(numbers.mice_rubin_original). On samples from real tables ours can cover less.
    #if "ours" in run.out_of_date [These figures are of an earlier form of our method; see the box.]
  ]
  Parentheses hold Monte Carlo standard errors.
])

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
  #let used = run.reading.values().dedup()
  #for names in used [
    #let parts = run.reading.keys().filter(part => run.reading.at(part) == names)
    #capital(listed(parts.map(part => part-names.at(part)))) ran under #reading-name(names).
    #if facts.trial != none and names != facts.trial.chosen [*That is not the reading that @choice chooses.*]
  ]
  The run took #fixed(run.core_hours, digits: if run.core_hours < 1 { 2 } else { 1 }) core-hours, with
  seed #run.seed.
  #let source(origin) = (origin.version, origin.date, origin.commit, origin.modified)
  #for (version, date, commit, modified) in run.origins.map(source).dedup() [
    #let own = run.origins.filter(origin => source(origin) == (version, date, commit, modified))
    On #date, vimpci #version#if commit != none [ at commit #raw(commit.slice(0, 10))#if modified [ (with local changes)]]
    computed #if own.len() == run.origins.len() [it all] else { listed(own.map(origin => part-names.at(origin.part))) }.
  ]
  #out-of-date(..part-names.keys())
])

#include "methods.typ"
#include "results.typ"
#include "claims.typ"
#include "choice.typ"
#include "default.typ"
#include "discussion.typ"

#text(size: 9.5pt, bibliography("references.bib", title: "References", style: "apa"))

#place.flush()
#include "appendix.typ"
