# Writes additive.json, against which tests/chapters/test_smoothing.py holds Chapter 19's loop.
# In this folder: Rscript additive.R
library(mgcv)
record <- function(name, formula, family) {
  fit <- gam(formula, family, read.csv(paste0(name, ".csv"), stringsAsFactors = TRUE), method = "REML")
  link <- predict(fit, se.fit = TRUE)
  list(edf = sum(fit$edf), link = I(c(head(link$fit, 40))), std_error = I(c(head(link$se.fit, 40))))
}
jsonlite::write_json(list(
  Prestige = record("Prestige", prestige ~ s(income, bs = "cr") + s(education, bs = "cr"), gaussian),
  airquality = record("airquality", Ozone ~ s(Temp, bs = "cr") + s(Wind, bs = "cr"), Gamma("log")),
  Pima_tr = record("Pima_tr", type ~ s(glu, bs = "cr") + s(bmi, bs = "cr"), binomial),
  quakes = record("quakes", stations ~ s(mag, bs = "cr") + s(depth, bs = "cr"), nb()),
  Seatbelts = record("Seatbelts", DriversKilled ~ s(PetrolPrice, bs = "cr") + offset(log(kms)), poisson)
), "additive.json", auto_unbox = TRUE, digits = 6)
