holed <- transform(flats, x = replace(x, 2, NA), y = replace(y, 5, NA))
model <- quietly(stabsel_fit(y ~ pb(x) + g, holed, "GA", sigma = ~z))

test_that("coefficients, their covariance and their intervals agree", {
  table <- model$coefficients
  expect_named(coef(model), c("(Intercept)", "pb(x)", "ga", "gc", "sigma.(Intercept)", "sigma.z"))
  expect_equal(sqrt(diag(vcov(model))), stats::setNames(table$std_error, names(coef(model))))
  expect_equal(unname(vcov(model, "sigma")), unname(vcov(model)[5:6, 5:6]))
  expect_equal(unname(confint(model)), cbind(table$lower, table$upper))
  margin <- qt(0.9, nobs(model) - attr(logLik(model), "df")) * table$std_error[4]
  expect_equal(c(confint(model, "gc", level = 0.8)), table$estimate[4] + c(-margin, margin))
  expect_equal(coef(summary(model))[, "Estimate"], coef(model))
  expect_error(coef(model, "nu"), "mu, sigma", class = "stabsel_usage_error")

  aliased <- quietly(stabsel_fit(y ~ x + I(2 * x) + z, flats))
  expect_identical(unname(is.na(diag(vcov(aliased)))), unname(is.na(coef(aliased))))
  expect_true(anyNA(coef(aliased)))
})

test_that("the likelihood gives the model's own criteria", {
  expect_identical(nobs(model), 298L)
  counted <- quietly(update(model, weights = rep(1:2, 150)))
  for (one in list(model, counted)) {
    expect_equal(c(deviance(one), AIC(one), BIC(one)), with(one$model, c(deviance, aic, bic)))
  }
})

test_that("the lesser generics have the model's own values", {
  counted <- fit(y ~ x + g, flats, weights = rep(1:2, 150))
  expect_identical(weights(counted), rep(1:2, 150))
  expect_equal(df.residual(counted), 450 - 5)
  expect_identical(labels(terms(counted)), c("x", "g"))
  expect_identical(model.frame(model), holed[c("x", "z", "g", "y")])
  expect_equal(sigma(model), fitted(model, "sigma"))
})

test_that("values by row line up with the data", {
  expect_identical(unname(which(is.na(fitted(model)))), 2L)
  expect_identical(unname(which(is.na(residuals(model)))), c(2L, 5L))
  expect_equal(unname(residuals(model, "response")), holed$y - unname(fitted(model)))
  expect_equal(exp(predict(model, what = "sigma", type = "link")), fitted(model, "sigma"))
  expect_named(predict(model, holed[7:8, ]), c("7", "8"))
  centiles <- predict(model, holed[7:8, ], centiles = 90)
  shape <- centiles$sigma^-2
  expect_equal(centiles$centile_90, qgamma(0.9, shape, shape / centiles$mu), tolerance = 1e-6)
  expect_error(predict(model, se.fit = TRUE), "`se.fit`", class = "stabsel_usage_error")

  counts <- quietly(stabsel_fit(round(y) ~ x, holed, poisson))
  expect_equal(mean(residuals(counts), na.rm = TRUE), counts$model$residuals$mean)
})

test_that("update changes formulas and arguments", {
  changed <- quietly(update(model, . ~ . - g, family = "LOGNO"))
  expect_identical(deparse(formula(changed)), "y ~ pb(x)")
  expect_identical(changed$model$family, "LOGNO")
  wider <- quietly(update(model, ~ . + g, what = "sigma"))
  expect_identical(deparse(formula(wider, "sigma")), "~z + g")

  selected <- stabsel_select(y ~ 1, flats, "GA", mu_scope = ~ x + g, subsamples = 6) |> quietly()
  expect_setequal(all.vars(formula(selected)), c("y", "x", "g"))
  expect_identical(deparse(update(selected, . ~ . + z, evaluate = FALSE)$formula), "y ~ z")
  expect_error(confint(selected, level = 0.9), "selection", class = "stabsel_usage_error")
})

test_that("new levels are calibrated on a data frame", {
  sites <- stabsel_simulate("growth", seed = 1)$data[1:600, ]
  old <- sites$site != sites$site[1]
  mixed <- quietly(stabsel_fit(weight ~ age + (1 | site), sites[old, ]))
  new <- sites[!old, ]
  calibrated <- quietly(predict(mixed, new, calibrate = new))
  expect_equal(calibrated, quietly(predict(mixed, new, calibrate = csv_of(new))))
  expect_false(isTRUE(all.equal(calibrated, quietly(predict(mixed, new)))))
})

test_that("a result survives saveRDS, and keeps only the columns that it uses", {
  file <- tempfile()
  saveRDS(model, file)
  expect_identical(residuals(readRDS(file)), residuals(model))
  expect_named(unclass(model)$frame, c("x", "z", "g", "y"))
  loaded <- stabsel_load(stabsel_report(model, tempfile(fileext = ".json")))
  expect_identical(predict(loaded, holed[7:8, ]), predict(model, holed[7:8, ]))
  expect_error(fitted(loaded), "no rows", class = "stabsel_usage_error")
})

test_that("a result acts as a list", {
  expect_identical(as.data.frame(model), model$coefficients)
  expect_named(as.list(model), names(model))
  expect_length(model, length(names(model)))
  expect_null(model$edges)
  expect_type(model$warnings, "character")
  expect_output(str(model, max.level = 1), "coefficients")
  expect_output(print(summary(model)), "Call:.*GA.*Warning:")
})

test_that("tidy, glance and augment have broom's names", {
  skip_if_not_installed("generics")
  tidied <- generics::tidy(model, conf.level = 0.9)
  expect_identical(names(tidied)[2:6], c("term", "estimate", "std.error", "statistic", "p.value"))
  expect_equal(tidied$conf.low, unname(confint(model, level = 0.9)[, 1]))
  expect_equal(generics::glance(model)$AIC, AIC(model))
  expect_equal(quietly(generics::augment(model))$.resid, unname(residuals(model)))
  new <- generics::augment(model, newdata = flats[1:3, -5], centiles = 50)
  expect_true(all(c("noise", ".fitted", ".sigma", ".centile_50") %in% names(new)))
  expect_false(".resid" %in% names(new))
})
