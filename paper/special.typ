#import "parts.typ": *

= The forest, and special cases <special>

*Node size.* A pilot forest of $10^5 slash n$ trees (12 to 200) is grown to full depth on the first completed set. Stopping
its rows early gives the out-of-bag error of every size from 2 to $n slash 8$, in steps of about $sqrt(2)$, less the part due to having few
trees. A size whose error exceeds the best by a share $x$ gets the weight $exp(-x slash 0.004)$, and we take the weighted
geometric mean. With $lambda$ a quarter of that size, rounded down, a cut that sends $l$ and $r$ draws to its sides has its
gain multiplied by $(1 + 4 lambda slash (l + r)) l r slash (l r + lambda (l + r))$, which discourages cutting off outliers.

*Number of trees.* Let $pi_j$ be the chance that another seed puts feature $j$ above zero by twice its standard error without an effect, if
$hat(J)$ varies normally with variance $N slash R + C$. The forest is regrown until $(3 + sum pi_j^2) slash (3 + sum pi_j (2 - pi_j)) >= 0.8$, or
until the limits no longer allow three times as many trees. In a long table the first forest is smaller, so that trees × rows × $ceil(p slash 3)$ stays within $6 dot 10^7$,
with at least 120 trees in all. It is not grown again beyond 32,000 trees, $8000 p slash n$, or a product of $10^9$. A forest on
a half-sample has 1/125 of all trees, and at least #run.halves.n_trees; beyond $n = 256$ that is scaled by $16 slash sqrt(n)$, down to 12.
The bias $delta$ is measured on a sixth of the rows, but at least 3,000 and at most 8,000.

*Factors and classes.* A node orders a factor's levels by their mean response, and subtracts the gain that this finds in
pure noise, $2 slash pi$ of the sum of squares expected between the levels. A factor whose sum of squares is three times that of chance is ordered once for the whole tree. For classes, a
node tries $ceil(sqrt(p))$ features by Gini's index, the loss is half the summed squared error of the class probabilities, and $eta = 0$.

*Nothing missing, or an unused feature.* On complete data $R = 1$ and $D = delta = 0$, and $1 slash nu$ has only its second term. If no shuffle changed any error, the
standard error is $1.5 slash n$ times the response's variance, since $n$ rows can miss an event of probability $3 slash n$.

*Clusters, groups and differences.* Clusters take the rows' place in bootstrap samples, half-samples and folds, and in $n'$ and $nu$. Each takes
its shadows from one other cluster. $V_S$ becomes $max(V_S, V^* - V_S)$, where $V^*$ is the variance between the shadows'
orders, less the trees' noise. The features of a group are
shuffled together. A difference of two importances takes $W$ from the differences of their $G_1$ and $G_2$, sums their $V_0$, $N$ and
$C$, and has a symmetric interval but for $delta$ and $eta$.

*Ensemble-level and conditional importance.* These measure the error of the forest's mean out-of-bag prediction, and have no
shadows, so $V_0 = C = 0$. Each set has 250 trees, and there are 20 pairs of half-samples with $n' = floor(n slash 2)$ and 125 trees, as
many as measure $delta$. $N$ is a quarter of the variance between a half-sample's two forests, and $T_0 = 2 s T slash (hat(J)_+ + 2 s)$ has $nu$ degrees of freedom. Conditional importance measures $delta$ from $q sqrt(n) >= 1$, and replaces the shuffle.
The feature is predicted from the others, by ridge regression, up to 12 forward-selected products and cosines, and a forest.
Each row adds to its prediction the residuals of four of the ten rows nearest in predicted mean and spread, or takes their levels.

*Censored times and weights.* The response is the time restricted to a horizon @royston2013, by default about the 80% quantile of the observed times. A censored time is a lower
bound on $y^*$, and is imputed with the missing cells. Sampling weights multiply a row's bootstrap draws and its loss, are the
chances of lending a value in a shuffle, and their logarithm is one more feature of the imputer, unless the partial $R^2$ of the response for it
exceeds 0.2. It is then left out for a numeric response, and classes are imputed apart.
