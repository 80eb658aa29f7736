twins <- transform(flats, twin = x + 0.25 * noise)
base <- list(
  formula = y ~ 1, data = twins, family = "GA", mu_scope = ~ x + twin + g + z,
  sigma_scope = ~ z + x, B = 10, seed = 1
)
sb <- function(fun, ...) suppressWarnings(do.call(fun, c(base, quiet = TRUE, list(...))))
ours <- function(fun, ...) {
  sb_as_ours <- c(base[names(base) != "B"], subsamples = 10, threshold = 0.6)
  suppressWarnings(do.call(fun, c(sb_as_ours, quiet = TRUE, list(...))))
}

test_that("sb_gamlss is select under the proportion rule", {
  fit <- sb(sb_gamlss)
  expect_identical(json(fit$final_fit), json(ours(stabsel_select)))
  expect_named(selection_table(fit), c("parameter", "term", "count", "prop"))
  expect_identical(deparse(fit$final_formula$sigma), "~z")
  expect_named(fit$final_formula, c("mu", "sigma", "nu", "tau"))
  expect_named(coef(fit$final_fit, parameter = "sigma"), c("(Intercept)", "z"))
  expect_equal(exp(predict(fit$final_fit, newdata = twins, data = twins)), fitted(fit$final_fit))
})

test_that("its arguments reach the run", {
  fit <- sb(
    SelectBoost_gamlss,
    k = 2, c0 = 0.6, engine = "grpreg", grpreg_penalty = "grMCP", engine_sigma = "stepGAIC",
    direction = "forward", pre_standardize = TRUE, base_sigma = ~g, weights = quote(1 + z),
    group_fun = quote(SelectBoost::group_func_2)
  )
  settings <- fit$final_fit$settings
  expect_equal(
    settings[c("c0", "engine", "sigma_engine", "grouping", "standardize", "weights")],
    list(0.6, "group-lasso", "stepwise", "communities", TRUE, "(weights)"),
    ignore_attr = TRUE
  )
  set <- list(stepwise.k = 2, `group-lasso.penalty` = "mcp", stepwise.direction = "forward")
  expect_equal(settings$set[names(set)], set)
  expect_equal(fit$k, 2)
  expect_named(summary(fit), c("selection", "threshold", "confidence"))
  expect_equal(sb(fastboost_gamlss)$sample_fraction, 0.6)
})

test_that("an argument that cannot be honoured is an error, or a message if it changes nothing", {
  said <- function(...) suppressWarnings(do.call(sb_gamlss, c(base, trace = FALSE, list(...))))
  expect_message(said(sgl_alpha = 0.5), "`sgl_alpha` has no effect")
  expect_message(said(df_smooth = 4), "`df_smooth` has no effect")
  expect_message(said(n.cyc = 40), "`n.cyc` has no effect")
  expect_error(said(engine = "glmnet", glmnet_family = "poisson"), class = "stabsel_usage_error")
  expect_error(said(engine = "glmnet", glmnet_alpha = 0), class = "stabsel_usage_error")
  expect_error(said(use_groups = TRUE, corr_func = "crossprod"), class = "stabsel_usage_error")
  expect_error(said(contrasts = "contr.sum"), "`contrasts`", class = "stabsel_usage_error")
})

grid <- sb(sb_gamlss_c0_grid, c0_grid = c(0.3, 0.5, 0.9))

test_that("a grid has the curves and the confidence of boost", {
  boosted <- ours(stabsel_boost, c0_grid = c(0.3, 0.5, 0.9), conservative = TRUE)
  expect_named(grid$results, c("0.3", "0.5", "0.9"))
  curves <- merge(grid$table, boosted$curves)
  expect_identical(nrow(curves), 18L)
  expect_equal(curves$prop, curves$proportion)
  functionals <- confidence_functionals(grid, conservative = TRUE)
  both <- merge(functionals, boosted$confidence, by = c("parameter", "term"))
  expect_equal(both$rank_score.x, both$rank_score.y)
  expect_equal(both$q90, both$quantiles_3)

  first <- confidence_functionals(grid, weight_fun = function(c0) c0 == 0.3, q = numeric())
  at_first <- merge(first, grid$table[grid$table$c0 == 0.3, ])
  expect_equal(at_first$w_area, at_first$prop)

  auto <- sb(autoboost_gamlss, c0_grid = c(0.3, 0.5, 0.9))
  expect_identical(attr(auto, "chosen_c0"), boosted$c0)
  expect_equal(attr(auto, "confidence_table"), confidence_table(grid))
})

test_that("tuning scores each configuration as tune does", {
  configs <- list(list(engine = "glmnet", glmnet_alpha = 1), list(engine = "stepGAIC"))
  tuned <- quietly(tune_sb_gamlss(configs, base, B_small = 6, metric = "deviance"))
  tried <- list(engine = c("lasso", "stepwise"))
  scores <- ours(stabsel_tune, try = tried, trial_subsamples = 6, metric = "deviance")$scores
  expect_equal(tuned$scores$score, scores$score[match(tried$engine, scores$engine)])
  expect_identical(tuned$best_config, configs[[which.max(tuned$scores$score)]])
  expect_equal(tuned$best_fit$B, 10)
})

test_that("its plots draw", {
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  fit <- sb(SelectBoost_gamlss)
  expect_silent({
    plot(fit)
    plot(summary(fit))
    plot(grid)
    plot(confidence_functionals(grid))
    plot_stability_curves(grid, c("x", "z"), "mu")
    print(effect_plot(fit, "g", twins))
  })
  expect_error(plot_stability_curves(grid, "w"), "`terms`", class = "stabsel_usage_error")
})
