#import "parts.typ": *

= Tables and further figures

#show figure.where(kind: table): set block(breakable: true)

#let small(body) = text(size: 7pt, fill: luma(70), body)
#figure(
  ruled(
    (auto, 1fr, 2.7cm, 3.4cm, 1.6cm, 1.8cm),
    ("", "Claim (section)", "Test", "Our figure", "Verdict", [Matching truth]),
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
    most favourable where one is enough, and otherwise the least. Its Monte Carlo
    error is in parentheses and its replicates in brackets; Δ marks a difference. The verdict uses the
    original's truth, and the last column the matching truth.],
) <claims-table>

#figure(
  ruled(
    (auto, 1fr, 1.25fr, 1fr),
    facts.readings.first(),
    facts.readings.slice(1).map(row => row.map(markdown)),
    lines: true,
  ),
  caption: [How we read the original.],
) <readings>

#show figure.where(kind: table): set block(breakable: false)
#let conditions = facts.cells.filter(row => row.scenario == "paper")
#let errors = conditions.map(row => (row.coverage_mcse, row.coverage_paper_mcse)).flatten().filter(it => it != none)
#figure(
  by-condition(original-methods, row => [#fixed(row.coverage_paper) / #fixed(row.coverage)]),
  caption: [Mean coverage of the features that matter, against the original's truth / the matching truth, from
    #replicates("paper") replicates. Monte Carlo errors are at most #fixed(calc.max(0, ..errors), digits: 3). With complete data
    the methods coincide.],
) <coverage-table>

#for name in ("figure1_matching", "figure4_matching", "populations") {
  plot(name, placement: none)
}

#show figure.where(kind: table): set block(breakable: true)
#let targets = facts.targets
#figure(
  ruled(
    6,
    ("Target", "Part", "Bound", "Measured", "Replicates", "Verdict"),
    targets
      .enumerate()
      .map(((i, row)) => (
        if i > 0 and targets.at(i - 1).target == row.target { "" } else { curly(row.target) },
        row.part,
        row.bound,
        estimate(row),
        str(row.replicates),
        verdict(row.verdict),
      )),
    align: (left, left, left, left, right, left),
    size: 8pt,
  ),
  caption: [Targets for our method; coverage is of the matching truth. The worst decile is taken over the features that matter,
    after pooling the cells of one rate. In the extension suite we give the lower of two means: over
    all features, and over those in the formula. Quantiles have no standard error.],
) <targets-table>

#plot("default_benchmark", placement: none)
