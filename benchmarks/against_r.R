# R's side of against_r.py, which gives it a CSV file and a number of repeats.
suppressMessages({library(MASS); library(pscl); library(DHARMa); library(marginaleffects)})
arguments <- commandArgs(TRUE)
d <- read.csv(arguments[1], stringsAsFactors = TRUE)
time <- function(name, call) {
  seconds <- replicate(as.integer(arguments[2]), {
    start <- Sys.time()
    suppressMessages(suppressWarnings(call()))
    as.numeric(Sys.time() - start, units = "secs")
  })
  cat(name, "\t", min(seconds), "\n", sep = "")
}
terms <- "age + income + score + treated + region"
count <- as.formula(paste("count ~", terms))
visits <- as.formula(paste("visits ~", terms, "| age + treated"))
time("negative binomial", function() glm.nb(count, d))
time("zero-inflated Poisson", function() zeroinfl(visits, d))
time("zero-inflated negative binomial", function() zeroinfl(visits, d, dist = "negbin"))
fit <- glm.nb(count, d)
time("checks", function() {
  residuals <- simulateResiduals(fit)
  testUniformity(residuals, plot = FALSE)
  testDispersion(residuals, plot = FALSE)
  testZeroInflation(residuals, plot = FALSE)
  testOutliers(residuals, type = "binomial", plot = FALSE)
})
time("comparison of two values", function() avg_comparisons(fit, variables = "treated"))
time("comparison of four levels", function() avg_comparisons(fit, variables = "region"))
