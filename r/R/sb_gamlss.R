# SelectBoost.gamlss's functions that select terms, over `select`, `boost` and `tune`.

sb_gamlss <- function(formula, data, family = NULL, mu_scope = NULL, sigma_scope = NULL,
                      nu_scope = NULL, tau_scope = NULL, base_sigma = ~1, base_nu = ~1,
                      base_tau = ~1, B = 100, sample_fraction = 0.7, pi_thr = 0.6, k = NULL,
                      direction = NULL, pre_standardize = FALSE, use_groups = FALSE, c0 = 0.5,
                      engine = "stepGAIC", engine_sigma = NULL, engine_nu = NULL,
                      engine_tau = NULL, grpreg_penalty = NULL, sgl_alpha = NULL,
                      df_smooth = NULL, progress = NULL, glmnet_alpha = NULL,
                      glmnet_family = NULL, parallel = NULL, workers = NULL, trace = TRUE,
                      corr_func = NULL, group_fun = NULL, ...) {
  options <- sb_options(arguments_of(environment(), parent.frame()))
  sb_fit(analyse("select", options, match.call()))
}

SelectBoost_gamlss <- function(formula, data, family = NULL, mu_scope = NULL, sigma_scope = NULL,
                               nu_scope = NULL, tau_scope = NULL, base_sigma = ~1, base_nu = ~1,
                               base_tau = ~1, B = 100, sample_fraction = 0.7, pi_thr = 0.6,
                               k = NULL, direction = NULL, pre_standardize = FALSE,
                               use_groups = TRUE, c0 = 0.5, trace = TRUE, ...) {
  options <- sb_options(arguments_of(environment(), parent.frame()))
  sb_fit(analyse("select", options, match.call()), "SelectBoost_gamlss")
}

fastboost_gamlss <- function(formula, data, family = NULL, mu_scope = NULL, sigma_scope = NULL,
                             nu_scope = NULL, tau_scope = NULL, base_sigma = ~1, base_nu = ~1,
                             base_tau = ~1, B = 30, sample_fraction = 0.6, pi_thr = 0.6, k = NULL,
                             direction = NULL, pre_standardize = FALSE, use_groups = TRUE,
                             c0 = 0.5, trace = TRUE, ...) {
  options <- sb_options(arguments_of(environment(), parent.frame()))
  sb_fit(analyse("select", options, match.call()))
}

autoboost_gamlss <- function(formula, data, family = NULL, mu_scope = NULL, sigma_scope = NULL,
                             nu_scope = NULL, tau_scope = NULL, base_sigma = ~1, base_nu = ~1,
                             base_tau = ~1, c0_grid = seq(0.1, 0.9, by = 0.1), B = 60,
                             sample_fraction = 0.7, pi_thr = 0.6, k = NULL, direction = NULL,
                             pre_standardize = FALSE, trace = TRUE, progress = NULL, ...) {
  options <- sb_options(along_c0(arguments_of(environment(), parent.frame())))
  boosted <- analyse("boost", options, match.call())
  structure(
    sb_fit(boosted),
    chosen_c0 = boosted$c0, confidence_table = indices(boosted$confidence)
  )
}

sb_gamlss_c0_grid <- function(formula, data, family = NULL, mu_scope = NULL, sigma_scope = NULL,
                              nu_scope = NULL, tau_scope = NULL, base_sigma = ~1, base_nu = ~1,
                              base_tau = ~1, c0_grid = seq(0.1, 0.9, by = 0.1), B = 60,
                              sample_fraction = 0.7, pi_thr = 0.6, k = NULL, direction = NULL,
                              pre_standardize = FALSE, trace = TRUE, progress = NULL, ...) {
  options <- sb_options(along_c0(arguments_of(environment(), parent.frame())))
  # With one seed, every c0 meets the same subsamples.
  options$seed <- options[["seed"]] %||% draw_seed()
  call <- match.call()
  grid <- sort(unique(round(c0_grid, 12)))
  at <- function(c0) sb_fit(analyse("select", c(without(options, "c0_grid"), c0 = c0), call))
  results <- stats::setNames(once_each(lapply(grid, at)), grid)
  table <- do.call(rbind, unname(Map(candidates_at, results, grid)))
  structure(
    list(results = results, table = table, pi_thr = pi_thr, B = B, c0_grid = grid),
    class = "SelectBoost_gamlss_grid"
  )
}

along_c0 <- function(given) {
  if (isFALSE(given[["use_groups"]]) || !is.null(given[["c0"]])) {
    refuse("a grid groups the candidates at each value of `c0_grid`; drop `use_groups` and `c0`")
  }
  given
}

tune_sb_gamlss <- function(config_grid, base_args, score_lambda = 0, B_small = 30,
                           metric = "stability", K = 3, progress = NULL) {
  if (!length(config_grid) || !all(vapply(config_grid, is.list, NA))) {
    refuse("`config_grid` takes a list of named lists, such as list(list(engine = \"glmnet\"))")
  }
  defaults <- formals(sb_gamlss)[c("B", "sample_fraction", "pi_thr", "use_groups", "c0", "engine")]
  shared <- c(defaults, progress = progress, seed = base_args[["seed"]] %||% draw_seed())
  options_of <- function(config) {
    given <- c(config, base_args, shared)
    sb_options(Filter(Negate(is.null), given[!duplicated(names(given))]))
  }
  # `tune` compares all combinations of values, so each configuration is a comparison of its own.
  # Their one seed gives them the same subsamples and folds.
  score_of <- function(options) {
    trial <- list(
      try = list(engine = options$engine), metric = metric[1], score_lambda = score_lambda,
      folds = K, trial_subsamples = B_small, subsamples = B_small
    )
    failed <- function(error) {
      warn(paste("a configuration scores -Inf:", conditionMessage(error)))
      -Inf
    }
    options[names(trial)] <- trial
    tryCatch(analyse("tune", options, NULL)$scores$score, stabsel_fit_error = failed)
  }
  once_each({
    options <- lapply(config_grid, options_of)
    scores <- vapply(options, score_of, 0, USE.NAMES = FALSE)
    best <- which.max(scores)
    fit <- sb_fit(analyse("select", options[[best]], match.call()))
  })
  spelt <- function(config) toString(paste(names(config), lapply(config, as_word), sep = "="))
  configs <- vapply(config_grid, spelt, "", USE.NAMES = FALSE)
  list(
    best_config = config_grid[[best]],
    scores = data.frame(config = configs, score = scores),
    best_fit = fit
  )
}

sb_fit <- function(result, subclass = NULL) {
  settings <- result$settings
  formulas <- result$model$formulas
  formula_of <- function(name) formula_from(formulas[[name]] %||% "~ 1", held(result, "recipe"))
  terms <- renamed(result$terms, c(proportion = "prop"))
  terms <- terms[order(match(terms$parameter, parameters), -terms$prop), ]
  fit <- list(
    final_fit = structure(result, class = c("sb_final_fit", class(result))),
    final_formula = sapply(parameters, formula_of, simplify = FALSE),
    selection = table_of(as.list(terms[c("parameter", "term", "count", "prop")])),
    B = settings$subsamples,
    sample_fraction = settings$fraction,
    pi_thr = settings$threshold,
    k = c(Filter(is.numeric, settings$set[grepl("(^|[.])k$", names(settings$set))]), NA)[[1]]
  )
  structure(fit, class = c(subclass, "sb_gamlss"))
}

selection_table <- function(x) {
  if (!inherits(x, "sb_gamlss")) {
    refuse("this ", class(x)[1], " is not a result of `sb_gamlss`")
  }
  x$selection
}

print.sb_gamlss <- function(x, ...) {
  print(x$final_fit)
  invisible(x)
}

# Scripts treat `final_fit` as a model of R's gamlss, so these three have its defaults.

coef.sb_final_fit <- function(object, what = "mu", parameter = NULL, ...) {
  coef.stabsel_model(object, parameter %||% what, ...)
}

fitted.sb_final_fit <- function(object, what = "mu", parameter = NULL, ...) {
  fitted.stabsel_model(object, parameter %||% what, ...)
}

predict.sb_final_fit <- function(object, what = "mu", parameter = NULL, newdata = NULL,
                                 type = "link", data = NULL, ...) {
  predict.stabsel_model(object, newdata, parameter %||% what, type, ...)
}
