# Methods for `tidy`, `glance` and `augment`, with broom's names for columns.

# These classes make a tibble wherever that package is loaded, and need none.
tibble_of <- function(columns) {
  table <- table_of(as.list(columns))
  class(table) <- c("tbl_df", "tbl", class(table))
  table
}

tidy_result <- function(x, table = NULL, ...) {
  tables <- about(x, "contents")$tables
  name <- one_of(table %||% tables[1], tables, "table")
  table <- x[[name]]
  if (name == "coefficients") {
    table <- renamed(table, c(name = "term"))
    table[c("lower", "upper")] <- confint(x, level = list(...)[["conf.level"]] %||% 0.95)
    table$statistic <- table$estimate / table$std_error
    first <- c("parameter", "term", "estimate", "std_error", "statistic", "p_value")
    table <- table[union(first, names(table))]
  }
  broom <- c(std_error = "std.error", p_value = "p.value", lower = "conf.low", upper = "conf.high")
  tibble_of(renamed(table, broom))
}

glance_graph <- function(x, ...) {
  graph <- x$graph
  counts <- list(nodes = length(graph$nodes), edges = length(graph$edges), nobs = nobs(x))
  tibble_of(c(learner = x$settings$learner, x$selected, kind = graph$kind, counts))
}

glance_model <- function(x, ...) {
  figures <- quantity(x, "figures")
  model <- x$model
  tibble_of(list(
    family = model$family, df = figures$df, logLik = -figures$deviance / 2,
    AIC = figures$aic, BIC = figures$bic, deviance = figures$deviance,
    nobs = model$rows, converged = model$converged
  ))
}

augment_model <- function(x, data = NULL, newdata = NULL, ...) {
  data <- newdata %||% data
  said <- predict.stabsel_model(x, data, what = "all", ...)
  said <- said[seq_len(match("extrapolated", names(said)))]
  added <- c(
    list(fitted = said$mu),
    if (!is.null(said$z_score)) list(resid = unname(residuals(x, newdata = data))),
    without(said, "z_score")
  )
  frame <- if (is.null(data)) held(x, "frame") else frame_of(data)
  tibble_of(c(if (is.list(frame)) frame, stats::setNames(added, paste0(".", names(added)))))
}
