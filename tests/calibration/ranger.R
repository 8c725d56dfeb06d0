# Prints ranger's out-of-bag squared error or Brier score, at its default node size.
# Usage: Rscript ranger.R TABLE.csv MTRY SEED
arguments <- commandArgs(trailingOnly = TRUE)
data <- read.csv(arguments[1], stringsAsFactors = TRUE, na.strings = "")
fit <- ranger::ranger(x = data[names(data) != "y"], y = data$y, num.trees = 250,
                      mtry = as.integer(arguments[2]), seed = as.integer(arguments[3]),
                      probability = is.factor(data$y), respect.unordered.factors = "order",
                      write.forest = FALSE, num.threads = 1, verbose = FALSE)
if (is.factor(data$y)) {
  truth <- diag(nlevels(data$y))[data$y, ]
  cat(mean(rowSums((fit$predictions[, levels(data$y)] - truth)^2)) / 2)
} else {
  cat(fit$prediction.error)
}
