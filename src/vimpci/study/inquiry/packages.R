# Reads a table whose last column is the target. For each completed set, prints a line with the
# importances and then their jackknife standard errors, under the original's settings.
# Usage: Rscript packages.R SETS SEED < table
arguments <- as.integer(commandArgs(trailingOnly = TRUE))
options(rf.cores = 1, mc.cores = 1)
set.seed(arguments[2])
data <- read.table(file("stdin"), na.strings = "nan")
names(data)[ncol(data)] <- "y"

sets <- list(data)
if (anyNA(data)) {
  imputed <- mice::mice(data, m = arguments[1], maxit = 5, method = "pmm", printFlag = FALSE)
  sets <- mice::complete(imputed, "all")
}
for (set in sets) {
  fit <- randomForestSRC::rfsrc(y ~ ., set, ntree = 250, nodesize = 5, samptype = "swr",
                                block.size = 1, importance = "permute")
  subsamples <- randomForestSRC::subsample(fit, B = 100, subratio = 1 / sqrt(nrow(set)),
                                           verbose = FALSE)
  se <- randomForestSRC::extract.subsample(subsamples, standardize = FALSE, raw = TRUE)$se.jk.Z
  cat(fit$importance, se, "\n")
}
