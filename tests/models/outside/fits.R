# Writes fits.json, against which test_against_r.py holds glmlib. In this folder:
#     Rscript fits.R
suppressMessages({library(MASS); library(pscl); library(glmmTMB); library(marginaleffects)})
options(marginaleffects_safe = FALSE, warn = 1)
invisible(Sys.setlocale("LC_COLLATE", "C"))  # sort levels as pandas does
tight <- glm.control(1e-13, 200)
out <- list()
get_data <- function(name) read.csv(paste0(name, ".csv"), stringsAsFactors = TRUE)
pairs <- function(x) list(estimate = I(x$estimate), std_error = I(x$std.error))

# `factor` is compared with its reference level, and `slope` is differentiated.
record <- function(name, fit, d, factor = NULL, slope = NULL, b = coef(fit), V = vcov(fit),
                   loglik = NULL, averages = TRUE, unit = 1, ...) {
  entry <- list(estimate = I(unname(c(b))), std_error = I(unname(sqrt(diag(V)))))
  entry$loglik <- loglik
  if (averages) entry$prediction <- pairs(avg_predictions(fit, newdata = d, ...))
  if (!is.null(factor)) {
    entry$difference <- pairs(avg_comparisons(fit, variables = factor, newdata = d, ...))
    entry$ratio <- pairs(avg_comparisons(fit, variables = factor, newdata = d,
                                         comparison = "ratio", ...))
  }
  if (!is.null(slope)) {
    entry$slope <- pairs(avg_slopes(fit, variables = slope, newdata = d, ...))
  }
  out[[name]] <<- entry
}
ll <- function(fit) as.numeric(logLik(fit))

d <- get_data("swiss")
f <- lm(Fertility ~ Education + I(Education^2) + Catholic, d)
record("swiss", f, d, slope = "Education", loglik = ll(f))
d <- get_data("mtcars")
f <- lm(mpg ~ wt * am, d, weights = cyl)
record("mtcars", f, d, "am", "wt", loglik = ll(f), wts = "cyl")
# R is given income in 100,000s, since its numerical derivatives depend on the units.
d <- transform(get_data("Chile"), yes = as.numeric(vote == "Y"), income = income / 1e5)
f <- glm(yes ~ income + I(income^2) + age + education, binomial, d, control = tight)
record("Chile", f, d, "education", "income", loglik = ll(f), type = "response")
d <- transform(get_data("birthwt"), race = factor(race))
f <- glm(low ~ race + smoke * lwt, binomial("cloglog"), d, control = tight)
record("birthwt", f, d, "race", "lwt", loglik = ll(f), type = "response")
d <- get_data("Pima_tr")
f <- glm(type ~ glu + bmi + log(ped), binomial("probit"), d, control = tight)
record("Pima_tr", f, d, slope = "ped", loglik = ll(f), type = "response")
d <- transform(get_data("esoph"), m = ncases + ncontrols)
f <- glm(cbind(ncases, ncontrols) ~ agegp + alcgp, quasibinomial, d, control = tight)
record("esoph", f, d, "alcgp", wts = "m", type = "response")
d <- get_data("warpbreaks")
f <- glm(breaks ~ wool * tension, poisson, d, control = tight)
record("warpbreaks", f, d, "tension", V = sandwich::sandwich(f), loglik = ll(f),
       vcov = "HC0", type = "response")
d <- get_data("Insurance")
f <- glm(Claims ~ Group + Age + offset(log(Holders)), poisson, d, control = tight)
record("Insurance", f, d, "Group", loglik = ll(f), type = "response")
d <- get_data("InsectSprays")
f <- glm(count ~ spray, poisson("sqrt"), d, control = tight)
record("InsectSprays", f, d, "spray", loglik = ll(f), type = "response")

negbin <- function(name, f, d, ...) {
  record(name, f, d, ..., loglik = ll(f), type = "response")
  out[[name]]$alpha <<- c(1 / f$theta, f$SE.theta / f$theta^2)
}
d <- get_data("quakes")
negbin("quakes", glm.nb(stations ~ mag + depth, d, control = tight), d, slope = "mag")
d <- get_data("Ornstein")
negbin("Ornstein", glm.nb(interlocks ~ log(assets) + nation, d, control = tight), d, "nation")
d <- transform(get_data("Seatbelts"), year = 1969 + (0:191) / 12)
negbin("Seatbelts", glm.nb(DriversKilled ~ year + law + PetrolPrice + offset(log(kms)), d,
                           control = glm.control(1e-10, 200)), d, "law")

d <- na.omit(get_data("airquality"))
f <- glm(Ozone ~ Temp + Wind, Gamma("log"), d, control = tight)
record("airquality", f, d, slope = "Wind", type = "response")
out$airquality$shape <- gamma.shape(f)$alpha
d <- get_data("Cars93")
f <- glm(Price ~ log(Horsepower) + Origin, Gamma, d, control = tight)
record("Cars93", f, d, "Origin", type = "response")
d <- get_data("trees")
f <- glm(Volume ~ log(Girth) + log(Height), inverse.gaussian("log"), d, control = tight)
record("trees", f, d, slope = "Girth", type = "response")
d <- get_data("Affairs")
f <- glm(affairs ~ yearsmarried + rating + gender, statmod::tweedie(1.4, 0), d, control = tight)
record("Affairs tweedie", f, d, "gender", "rating", type = "response")
density <- function(phi) sum(log(tweedie::dtweedie(d$affairs, 1.4, fitted(f), phi)))
phi <- optimize(density, c(1, 20), maximum = TRUE, tol = 1e-8)$maximum
out$`Affairs tweedie`$phi <- phi
out$`Affairs tweedie`$cdf <- tweedie::ptweedie(d$affairs, 1.4, fitted(f), phi)[440:470]

f <- hurdle(affairs ~ yearsmarried + rating, d, dist = "negbin", zero.dist = "poisson", reltol = 1e-14)
record("Affairs hurdle", f, d, loglik = ll(f), averages = FALSE)
# marginaleffects would hold theta fixed, although the mean depends on it.
X <- model.matrix(f)
V <- as.matrix(Matrix::bdiag(solve(-f$optim$count$hessian), solve(-f$optim$zero$hessian)))
b <- c(f$optim$count$par, f$optim$zero$par)
average <- function(b, step = 0) {
  X[, "rating"] <- X[, "rating"] + step
  mu <- exp(X %*% b[1:3])
  mean(-expm1(-exp(X %*% b[5:7])) * mu / (1 - dnbinom(0, mu = mu, size = exp(b[4]))))
}
delta <- function(g) {
  slopes <- numDeriv::grad(g, b)
  list(estimate = I(g(b)), std_error = I(sqrt(c(slopes %*% V %*% slopes))))
}
out$`Affairs hurdle`$prediction <- delta(average)
out$`Affairs hurdle`$slope <- delta(function(b) (average(b, 1e-3) - average(b, -1e-3)) / 2e-3)
d <- get_data("RecreationDemand")
f <- zeroinfl(trips ~ quality + ski + log(costS) | quality + income, d, dist = "negbin", reltol = 1e-14)
record("RecreationDemand", f, d, "ski", "income", loglik = ll(f))
d <- get_data("DoctorVisits")
f <- zeroinfl(visits ~ illness + income | illness + gender, d, link = "probit", reltol = 1e-14)
record("DoctorVisits", f, d, "gender", "illness", loglik = ll(f))

tmb <- function(name, f) {
  record(name, f, NULL, b = fixef(f)$cond, V = vcov(f)$cond, loglik = ll(f), averages = FALSE)
  out[[name]]$mean <<- mean(predict(f, type = "response"))
}
d <- get_data("medpar")
tmb("medpar", glmmTMB(los ~ hmo + died + factor(type), d, truncated_nbinom2))
tmb("medpar exposure", glmmTMB(los ~ hmo + died + offset(log(type + 1)), d, truncated_poisson))
tmb("Animals", glmmTMB(log(brain) ~ log(body), get_data("Animals"), t_family,
                       start = list(psi = log(4)), map = list(psi = factor(NA))))

d <- transform(get_data("Prestige"), share = prestige / 100)
f <- betareg::betareg(share ~ log(income) + education | education, d)
record("Prestige", f, d, slope = "education", loglik = ll(f))
d <- get_data("WVS")
d$poverty <- factor(d$poverty, c("Too Little", "About Right", "Too Much"), ordered = TRUE)
f <- ordinal::clm(poverty ~ age + gender + country, data = d)
g <- polr(poverty ~ age + gender + country, d, Hess = TRUE, control = list(reltol = 1e-14))
record("WVS", g, d, "gender", "age", b = coef(f), V = vcov(f), loglik = ll(f))
d <- get_data("Womenlf")
f <- nnet::multinom(partic ~ hincome + children, d, Hess = TRUE, reltol = 1e-14, trace = FALSE)
record("Womenlf", f, d, "children", "hincome", b = t(coef(f)), loglik = ll(f))

d <- get_data("ohio")
f <- geepack::geeglm(resp ~ age + smoke, binomial, d, id = id, corstr = "exchangeable")
record("ohio", f, d, "smoke", "age")
d <- get_data("dietox")
f <- lme4::lmer(Weight ~ Time + Cu + (1 | Pig), d)
record("dietox", f, d, b = lme4::fixef(f), V = as.matrix(vcov(f)), averages = FALSE)
d <- get_data("Orthodont")
f <- lme4::lmer(distance ~ age + Sex + (age | Subject), d)
record("Orthodont", f, d, "Sex", "age", b = lme4::fixef(f), V = as.matrix(vcov(f)), loglik = ll(f))
d <- transform(get_data("bacteria"), found = as.numeric(y == "y"))
f <- lme4::glmer(found ~ trt + week + (1 | ID), d, binomial, nAGQ = 25)
record("bacteria", f, d, "trt", "week", b = lme4::fixef(f), V = as.matrix(vcov(f)))
tmb("Owls", glmmTMB(SiblingNegotiation ~ FoodTreatment + ArrivalTime + offset(log(BroodSize)) +
                      (1 | Nest), get_data("Owls"), nbinom2))

used <- c("MASS", "pscl", "glmmTMB", "lme4", "betareg", "ordinal", "nnet", "geepack",
          "statmod", "tweedie", "sandwich", "marginaleffects")
versions <- c(R = as.character(getRversion()), sapply(used, function(p) as.character(packageVersion(p))))
jsonlite::write_json(list(versions = as.list(versions), fits = out), "fits.json",
                     auto_unbox = TRUE, digits = I(9), pretty = TRUE)
