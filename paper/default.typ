#import "parts.typ": *

= An interval built for coverage <default-method>

We change three things: the imputer, so that it does not weaken effects; the importance, so that it is zero for useless
features; and the variance, which no longer rests on forests of $sqrt(n)$ rows. The method's target is
its matching truth. This section defines it for a numeric response and independent rows; @imputer-details has the
imputer's priors, and @special the other cases. We drop the feature's index, write $x_+$ for $max(x, 0)$, and take the level
$1 - alpha$. There is no theorem behind the method. Its
constants were chosen in simulations separate from those reported, for short intervals at nominal coverage, and the evidence is that of
@evaluation.

== Imputation

We draw $R = #run.sets.at("default", default: "?")$ completed sets from an approximation to the posterior of the missing cells,
under a joint model of features and response, so that they agree with a model of the response @bartlett2015. The features follow a Gaussian
copula with sparse dependence @hoff2007. The response is an increasing function of a latent score
$ y^* = f(x) + sigma e^(g(x) slash 2) epsilon, $ <outcome>
which lets it have many zeros, a ceiling or a few values. Both $f$ and $g$ are sums of Bayesian trees (BART)
@chipman2010 @xu2016, with soft splits and a prior that favours the features already in use @linero2018. Each chain's
imputed cells are checked against those of similar rows. A copula misses non-monotone, periodic and spatial dependence. If
a chain fails that check, donors from similar rows replace the copula @doove2014.

== Forest and importance

Trees grow on bootstrap samples and try every threshold of $ceil(p slash 3)$ of the $p$ features in each node. The
smallest node that is split is chosen by out-of-bag error (@special). The trees see the features together with their
_shadows_ @kursa2010: a copy of the whole table with its rows in random order, so that the shadows depend on each other
as the features do. The number of candidates in a node is doubled to match. The order is drawn anew for every few
trees, $L <= 50$ times in all. With $A_r$ the importance of @importance in set $r$, $A$ its mean, and $S$ the mean
importance of the feature's shadow,
our importance is
$ hat(J) = A - S. $
On complete data and at a fixed node size, if the response is independent of all features, the table and its shadows are
exchangeable, and $hat(J)$ has mean zero whatever the features' dependence. That holds approximately for a block of features
that is independent of the response and of the rest, and after imputation; @false-findings measures it. Shadows compete for
splits, so weak features can come out smaller than the original's.

Each set has $M = 80$ trees, and complete data 480. While the trees' noise suggests that two seeds would share less
than 80% of their findings, the forest is grown again with up to four times as many (@special).

== Variance

*Between samples.* We draw two disjoint half-samples of $n' = min(floor(n slash 2), floor(16 sqrt(n)))$
rows, #run.halves.n_cuts times over all sets. On each grow two independent forests without shadows, with the node
size scaled by $n' slash n$. Let $G_1$ and $G_2$ be half the difference between the two half-samples' importances, from the
first and the second forest of each. Half-samples are independent samples, and the forests' own noise cancels in a product, so
$ W = kappa^2 n' / floor(n slash 2) "mean"(G_1 G_2), quad kappa = max(1, (A + 2 s) / (H_+ + 2 s)). $
The factor $kappa$ restores the signal that a forest on fewer rows misses. Here $H$ is the mean importance on the half-samples,
and $s$ is the standard error $sqrt(T)$ of @total as computed with $kappa = 1$; the term $2 s$ keeps the ratio stable near
zero.

*Without an effect.* The rows are partitioned into $F = 64$ folds, and the trees into two equal forests. Take what each
fold adds to $A_r$, in each forest. The sample covariance of those two series, times $F$ and averaged over the sets, is the variance $V_A$
due to the rows that are scored. $V_S$ is the same for one order of the shadows, and both are truncated at zero. A useless feature has the variance
$ V_0 = V_A + V_S + S_+ max(A, S) slash 4, $
whose last term stands for chance in how much the trees overfit.

*Between forests and sets.* Let $tau_A^2$ and $tau_S^2$ be the variances of a single tree's importance for the feature and its
shadow. The forests' noise is $N = tau_A^2 slash M$ in one $A_r$, and $C = tau_S^2 slash (R M) + 2 V_S slash L$ in $S$. The sample
variance $B$ of the $A_r$ contains $N$, so the missing cells contribute $D = (1 + 1 slash R) (B - N)_+$. The total
variance and its degrees of freedom @satterthwaite1946 are
$ T = max(W, V_0) + D + N / R + C, quad
  1 / nu = (D slash T)^2 / (R - 1) + (1 - D / T)^2 (1 / #run.halves.n_cuts + 1 / (n - 1)). $ <total>

== Test and interval

An importance behaves like a sum of squares: the larger it is, the more it varies. A low estimate comes with a low
standard error, and a symmetric interval misses the truth above it. So, like the score interval for a proportion
@wilson1927, ours holds the values that lie within their own margin of the estimate. At zero, the variance is
$ T_0 = U + D sqrt(U) / (sqrt(U) + 2 hat(J)_+), quad U = V_0 + N / R + C. $
A feature of which a share $m > 1 slash 2$ is missing has $1.5 (m - 1 slash 2) D$ added to $U$, since each set then draws an
effect of its own. The one-sided test rejects if $J_0 = hat(J) - delta_+$ exceeds $c = t_0 sqrt(T_0)$. Here $t_0$, $t$ and $z$ are the upper $alpha slash 2$ quantiles of $t$ distributions
with $min(F, n) - 1$ and $nu$ degrees of freedom, and of the normal one. The lower limit is $J_0 - c$
if $J_0 <= c$. Otherwise it is the $theta < J_0$ that solves
$ (J_0 - theta)^2 = c^2 + (t^2 T - c^2)_+ theta slash J_0, $
so the interval lies above zero just where the test rejects. The upper limit is
$ hat(J) + t (h + sqrt(T + h^2)) + (-delta)_+, quad h = (z T) / (2 (hat(J)_+ + 2 s)), $
multiplied by $1 + eta$ if it is positive. The two allowances $delta$ and $eta$ are as follows.

*The imputer's bias.* Rubin's rules trust the imputer's model. Where that misfits, the bias stays while the interval
shrinks with $n$. If $q sqrt(n) >= 8$, where $q$ is the share missing in the worst column, we repeat the imputation on a
completed set and see what that does to the analysis, much as #cite(<he2012>, form: "prose") do to diagnose a model.
Each row takes the pattern of missing cells of a random row in the same tenth of the response. The imputer fills them,
and a forest of 30 trees, without shadows and with the same seed before and after, measures the change in each importance.
The bias $delta$ is the mean of the changes in six sets, divided by
the share of cells that were observed, or by ½ if that is more. Otherwise $delta = 0$.

*Heavy tails.* Most samples of a skewed response lack its extremes, and understate both importance and variance. Let
$a_1 >= a_2 >= dots$ be the nonzero distances of the responses from their median, $k$ their number to the power 0.6, rounded down, and
$gamma = min(1, "mean"_(i <= k) log(a_i slash a_(k + 1)))$ the tail index of #cite(<hill1975>, form: "prose"). One sample in two
would hold a distance of $a_0 = a_(k + 1) (2 k)^gamma$, and $eta = min(4, a_0^2 slash sum_i (y_i - overline(y))^2)$.
