#import "parts.typ": *

#heading(numbering: none)[Appendix]

#figure(
  ruled(
    (auto, 1fr, 1.25fr, 1fr),
    facts.readings.first(),
    facts.readings.slice(1).map(row => row.map(markdown)),
    lines: true,
  ),
  caption: [How we read the original.],
) <readings>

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
  caption: [Targets for our default method. The worst decile is taken over the features that matter,
    after pooling the cells of one rate. In the extension suite we give the lower of two means: over
    all features, and over those in the formula. Quantiles have no standard error.],
) <targets-table>

#plot("figure1_matching")
#plot("figure4_matching")
