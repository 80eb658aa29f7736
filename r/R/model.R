# R's generics for a fitted model.

quantity <- function(object, name, ...) about(object, "model", quantity = name, ...)

parameters_of <- function(object) intersect(parameters, names(object$model$links))

# The coefficients of `what`, under the names that `coef` gives them.
coefficients_of <- function(object, what = NULL) {
  table <- object$coefficients
  table$position <- seq_len(nrow(table))
  if (!is.null(what)) {
    return(table[table$parameter == one_of(what, parameters_of(object)), ])
  }
  prefix <- ifelse(table$parameter == "mu", "", paste0(table$parameter, "."))
  table$name <- paste0(prefix, table$name)
  table
}

coef.stabsel_model <- function(object, what = NULL, ...) {
  refuse_dots(...)
  table <- coefficients_of(object, what)
  stats::setNames(table$estimate, table$name)
}

coefficient_matrix <- function(object) {
  table <- coefficients_of(object)
  cells <- c(table$estimate, table$std_error, table$estimate / table$std_error, table$p_value)
  columns <- c("Estimate", "Std. Error", "t value", "Pr(>|t|)")
  matrix(cells, ncol = 4, dimnames = list(table$name, columns))
}

vcov.stabsel_model <- function(object, what = NULL, ...) {
  table <- coefficients_of(object, what)
  cells <- quantity(object, "covariance")
  covariance <- matrix(cells, sqrt(length(cells)))[table$position, table$position, drop = FALSE]
  dimnames(covariance) <- list(table$name, table$name)
  covariance
}

confint.stabsel_model <- function(object, parm, level = 0.95, what = NULL, ...) {
  if (!(is_number(level) && level > 0 && level < 1)) {
    refuse("`level` cannot be ", deparse1(level), "; give a number between 0 and 1")
  }
  table <- coefficients_of(object, what)
  ends <- if (level == 0.95) {
    cbind(table$lower, table$upper)
  } else if (inherits(object, "stabsel_fit")) {
    all <- matrix(quantity(object, list(intervals = level)), ncol = 2, byrow = TRUE)
    all[table$position, , drop = FALSE]
  } else {
    refuse(
      "intervals that allow for the selection have the level 0.95; ",
      "`confint.default` gives others, which ignore it"
    )
  }
  percents <- format(50 * (1 + c(-level, level)), trim = TRUE, scientific = FALSE, digits = 3)
  dimnames(ends) <- list(table$name, paste(percents, "%"))
  if (missing(parm)) ends else ends[parm, , drop = FALSE]
}

deviance.stabsel_model <- function(object, ...) quantity(object, "figures")$deviance

logLik.stabsel_model <- function(object, ...) {
  figures <- quantity(object, "figures")
  structure(-figures$deviance / 2, df = figures$df, nobs = figures$observations, class = "logLik")
}

nobs.stabsel_model <- function(object, ...) object$model$rows

df.residual.stabsel_model <- function(object, ...) {
  figures <- quantity(object, "figures")
  figures$observations - figures$df
}

# The default methods of these three would mistake parts of a result for those of an `lm`.

sigma.stabsel_model <- function(object, ...) fitted.stabsel_model(object, "sigma")

weights.stabsel_model <- function(object, ...) {
  name <- object$model$weights
  if (!is.null(name)) model.frame.stabsel_model(object)[[name]]
}

model.frame.stabsel_model <- function(formula, ...) {
  rows <- rows_for(formula, NULL)
  if (!is.list(rows$frame)) {
    refuse("the rows of this model are in the file ", rows$frame)
  }
  table_of(rows$frame)
}

terms.stabsel_model <- function(x, what = "mu", ...) terms(formula.stabsel_model(x, what))

formula.stabsel_model <- function(x, what = "mu", ...) {
  text <- x$model$formulas[[one_of(what, parameters_of(x))]]
  formula_from(text %||% "~ 1", held(x, "recipe"))
}

# A selection's formulas are those of its base, and not of the terms that it kept.
update.stabsel_model <- function(object, formula., ..., what = "mu", evaluate = TRUE) {
  call <- object$call %||% refuse("a result from a file has no call; use `stabsel_rerun`")
  if (!missing(formula.)) {
    text <- object$settings$formulas[[one_of(what, parameters)]] %||% "~ 1"
    old <- formula_from(text, held(object, "recipe"))
    call[[if (what == "mu") "formula" else what]] <- update(old, formula.)
  }
  changes <- as.list(renamed(match.call(expand.dots = FALSE)$..., c(mu = "formula")))
  call <- as.call(utils::modifyList(as.list(call), changes))
  if (evaluate) eval(call, parent.frame()) else call
}

refuse_dots <- function(...) {
  if (...length()) {
    refuse("there is no argument `", c(...names(), "")[1], "` here; see ?stabsel_model")
  }
}
