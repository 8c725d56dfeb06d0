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
#show figure.caption: set block(sticky: true)

#align(center)[
  #par(justify: false, text(size: 15.5pt, weight: "bold", hyphenate: false, title))
  The vimpci developers · #run.date
]

#block(inset: (x: 1cm, y: 0.4em), text(size: 9.5pt)[
  *Abstract.* Föge and Pauly asked whether confidence intervals for random-forest permutation
  importance survive the imputation of missing values. We rebuilt their study from its text and turned
  #facts.claims.len() of their statements into tests. The verdicts are #tally(facts.claims, ..verdicts).
  #if known("rubin_gain") [
    Against their truth, the expected importance in 250 complete rows, pooling by Rubin's rules covers
    #direction(numbers.rubin_gain.original, "more often than", "less often than", "not clearly more or less often than")
    imputing once, by #estimate(numbers.rubin_gain.original).
  ]
  #if unrelated("complete") != none [
    Their design has independent features. In real tables whose response we put in random order,
    #share(unrelated("complete")) of their intervals lie above zero, where at most
    #percent((1 - run.level) / 2, digits: 1) should.
  ]
  We propose an importance corrected by permuted copies of the features, with imputation under a flexible
  outcome model and a half-sample variance.
  #if unrelated("default_complete") != none [
    #let ours = unrelated("default_complete")
    Its share of such false findings is #share(ours)#if ours.unseen != none [, and #percent(ours.unseen, digits: 1) in the
    tables that played no part in its development].
  ]
  We judge each method against its _matching truth_, its own expected importance in complete samples of the
  same size, at a nominal #percent(run.level).
  #let (ours, theirs) = ("ours", "original").map(family => sampled("unseen", family, "mcar"))
  #if ours != none [
    In #counted(ours.tables, "real table") that played no part in its development, with #percent(ours.rate) of the
    cells missing, our interval covers the features that matter at a rate of #estimate(ours)#if theirs != none [,
    and mice with Rubin's rules, their recommendation, at #estimate(theirs)].
  ]
  #if known("default", "mice_rubin", "mixgb_rubin") [
    In their simulation, whose functions did serve in development, and with the response complete, the rates are #estimate(numbers.default) for
    ours, #estimate(numbers.mice_rubin) for mice and #estimate(numbers.mixgb_rubin) for mixgb. Against their
    truth, at which ours does not aim, they are #listed(("default", "mice_rubin", "mixgb_rubin").map(name => (
      fixed(numbers.at(name).original.value, digits: 3)
    ))).
  ]
  #if "ours" in run.out_of_date [These figures are of an earlier form of our method; see the box.]
  Parentheses hold Monte Carlo standard errors.
])

#block(stroke: 0.5pt, inset: 8pt, width: 100%, text(size: 9.5pt)[
  *Scale of this run: #raw(run.scale).* It has #run.conditions of the original's 216 conditions,
  with #replicates("paper") replicates of the original's methods (the original has 1,000) and
  #replicates("ours") of ours. Every result says how many it rests on.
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

#include "introduction.typ"
#include "methods.typ"
#include "results.typ"
#include "claims.typ"
#include "choice.typ"
#include "shuffled.typ"
#include "default.typ"
#include "evaluation.typ"
#include "discussion.typ"

#place.flush()
#{
  set text(size: 8.5pt)
  set par(spacing: 0.7em, leading: 0.5em)
  show heading: set text(size: 14.7pt)
  bibliography("references.bib", title: "References", style: "apa")
}

#counter(heading).update(0)
#set heading(numbering: "A.1", supplement: [Appendix])
#include "imputer.typ"
#include "special.typ"
#include "appendix.typ"
