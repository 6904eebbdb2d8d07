# Prints the R figures that chapters/appendices/from_r.ipynb is held to. From the book's folder:
#     Rscript tests/chapters/from_r.R
read <- function(name) {
  read.csv(file.path("data", paste0(name, ".csv")), na.strings = "", stringsAsFactors = TRUE)
}
show <- function(label, values) cat(label, ":", signif(values, 7), "\n")
errors <- function(fit) sqrt(diag(vcov(fit)))
cat(R.version.string, "\n")

ships <- read("ships")
rate <- glm(incidents ~ type + period, family = poisson, data = ships,
            subset = service_months > 0, offset = log(service_months))
show("rate coefficients", coef(rate))
show("rate errors", errors(rate))
show("rate deviance, AIC, BIC", c(deviance(rate), AIC(rate), BIC(rate)))
fleet <- data.frame(type = "B", period = "1975-79", service_months = 1000)
show("rate prediction: link, response",
     c(predict(rate, fleet), predict(rate, fleet, type = "response")))
show("rate HC0 and HC3 errors of type B",
     sapply(c("HC0", "HC3"), function(type) sqrt(sandwich::vcovHC(rate, type)[2, 2])))
show("rate profile interval of type C", suppressMessages(confint(rate, "typeC")))
show("quasi-Poisson errors", errors(update(rate, family = quasipoisson)))

penguins <- read("penguins")
sexed <- glm(sex ~ body_mass_g, family = binomial, data = penguins)
show("sexed rows, coefficients", c(nobs(sexed), coef(sexed)))

beetles <- read("beetles")
shares <- glm(killed / exposed ~ log_dose, family = binomial("probit"), data = beetles,
              weights = exposed, start = c(-30, 17),
              control = glm.control(epsilon = 1e-12, maxit = 50))
show("shares coefficients, errors, AIC", c(coef(shares), errors(shares), AIC(shares)))
show("shares leverages", hatvalues(shares))

clotting <- read("clotting")
times <- glm(time ~ log(concentration) * lot, family = Gamma, data = clotting)
show("gamma dispersion, AIC", c(summary(times)$dispersion, AIC(times)))
show("gaussian AIC", AIC(glm(time ~ distance + climb, data = read("hills"))))

students <- read("biochemists")
spread <- MASS::glm.nb(articles ~ female + mentor_articles, data = students)
show("glm.nb coefficients, theta", c(coef(spread), spread$theta))
show("zeroinfl", coef(pscl::zeroinfl(articles ~ female + mentor_articles | mentor_articles,
                                     data = students, reltol = 1e-14)))
show("hurdle", coef(pscl::hurdle(articles ~ female + mentor_articles | mentor_articles,
                                 data = students, reltol = 1e-14)))

birds <- na.omit(penguins)
birds$shape <- birds$bill_depth_mm / birds$bill_length_mm
show("betareg", coef(betareg::betareg(shape ~ sex, data = birds)))
show("multinom", t(coef(nnet::multinom(species ~ bill_depth_mm, data = birds,
                                       trace = FALSE, reltol = 1e-14, maxit = 1000))))

people <- read("rand_hie")
people$health <- factor(people$health, c("excellent", "good", "fair", "poor"), ordered = TRUE)
health <- MASS::polr(health ~ I(age / 10) + female, data = people,
                     control = list(reltol = 1e-14))
show("polr", c(coef(health), health$zeta))

wells <- read("wells")
columns <- as.matrix(wells[c("arsenic", "distance", "education", "association")])
show("glmnet", as.vector(coef(glmnet::glmnet(columns, wells$switched, family = "binomial",
                                             lambda = 0.025, control = list(thresh = 1e-14)))))

# Checks, averages and group effects.
show("glm.nb errors", errors(spread))
inflated <- pscl::zeroinfl(articles ~ female + mentor_articles | mentor_articles,
                           data = students, reltol = 1e-14)
show("zeroinfl errors", errors(inflated))
plain <- glm(articles ~ female + mentor_articles, family = poisson, data = students)
simulated <- DHARMa::simulateResiduals(plain, n = 5000, seed = 1)
zeros <- DHARMa::testZeroInflation(simulated, plot = FALSE)
show("DHARMa zeros over expected, p", c(zeros$statistic, zeros$p.value))
show("DHARMa Pearson dispersion",
     DHARMa::testDispersion(simulated, type = "PearsonChisq", plot = FALSE)$statistic)
show("DHARMa SD of normal residuals, glm.nb",
     sd(residuals(DHARMa::simulateResiduals(spread, n = 5000, seed = 1),
                  quantileFunction = qnorm, outlierValues = c(-3.7, 3.7))))

both <- function(average) c(average$estimate, average$std.error)
show("avg_predictions", both(marginaleffects::avg_predictions(spread, by = "female",
                                                              type = "response")))
show("avg_comparisons", both(marginaleffects::avg_comparisons(spread, variables = "female")))
show("avg_slopes", both(marginaleffects::avg_slopes(spread, variables = "mentor_articles")))
show("avg_slopes, zeroinfl",
     both(marginaleffects::avg_slopes(inflated, variables = "mentor_articles")))

herds <- read("cbpp")
herds$period <- factor(herds$period)
herds$healthy <- herds$cattle - herds$cases
mixed <- lme4::glmer(cbind(cases, healthy) ~ period + (1 | herd), data = herds,
                     family = binomial, nAGQ = 25)
show("glmer coefficients", lme4::fixef(mixed))
show("glmer errors", sqrt(diag(as.matrix(vcov(mixed)))))
show("glmer SD, log-likelihood", c(attr(lme4::VarCorr(mixed)$herd, "stddev"), logLik(mixed)))
