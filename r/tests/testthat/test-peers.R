test_that("a fit is that of gamlss", {
  skip_if_not_installed("gamlss")
  control <- gamlss::gamlss.control(c.crit = 1e-9, n.cyc = 200, trace = FALSE)
  for (family in list(gamlss.dist::GA(), gamlss.dist::LOGNO(), gamlss.dist::WEI3())) {
    ours <- quietly(stabsel_fit(y ~ x + g, flats, family, sigma = ~z))
    peer <- gamlss::gamlss(y ~ x + g, ~z, family = family, data = flats, control = control)
    expect_equal(coef(ours, "mu"), coef(peer), tolerance = 1e-4)
    expect_equal(coef(ours, "sigma"), coef(peer, "sigma"), tolerance = 1e-4)
    expect_equal(AIC(ours), AIC(peer), tolerance = 1e-7)
    expect_equal(unname(residuals(ours)), unname(residuals(peer)), tolerance = 1e-4)
  }
})

test_that("a censored fit is that of survreg", {
  skip_if_not_installed("survival")
  censored <- transform(flats, time = pmin(y, 6), seen = y <= 6)
  formula <- survival::Surv(time, seen) ~ x + g
  ours <- quietly(stabsel_fit(formula, censored, "LOGNO"))
  peer <- survival::survreg(formula, censored, dist = "lognormal")
  expect_equal(unname(coef(ours)), unname(c(coef(peer), log(peer$scale))), tolerance = 1e-5)
  expect_equal(unname(vcov(ours)), unname(vcov(peer)), tolerance = 1e-4)
  expect_equal(c(logLik(ours)), c(logLik(peer)), tolerance = 1e-7)
})

test_that("random terms are those of lme4", {
  skip_if_not_installed("lme4")
  formula <- Reaction ~ Days + (Days | Subject)
  ours <- quietly(stabsel_fit(formula, lme4::sleepstudy))
  peer <- lme4::lmer(formula, lme4::sleepstudy)
  expect_equal(coef(ours, "mu"), lme4::fixef(peer), tolerance = 1e-5)
  expect_equal(ours$variances$variance, unname(diag(lme4::VarCorr(peer)$Subject)), tolerance = 1e-2)
  expect_equal(fitted(ours), fitted(peer), tolerance = 1e-3)
})
