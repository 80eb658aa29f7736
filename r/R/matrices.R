# A matrix that a formula names stands for its columns: terms on the right, and on the left the
# successes and failures, or the parts of a `Surv`.

term_operators <- c("+", "-", "*", "/", "^", ":", "(", "%in%")

without_matrices <- function(formula, env, state) {
  value_of <- function(name) state$frame[[name]] %||% get0(name, env)
  is_wide <- function(name) is.matrix(value_of(name)) && ncol(value_of(name)) > 1
  matrices <- if (is.list(state$frame)) Filter(is_wide, all.vars(formula))
  state$matrices <- union(state$matrices, intersect(matrices, names(state$frame)))

  columns <- function(name) matrix_columns(name, value_of(name), env, state)
  is_matrix <- function(expr) is.name(expr) && as.character(expr) %in% matrices
  terms <- function(expr) {
    if (is_matrix(expr)) {
      call("(", Reduce(function(sum, one) call("+", sum, one), columns(as.character(expr))))
    } else if (any(all.vars(expr) %in% matrices) && called(expr) %in% term_operators) {
      with_operands(expr, terms)
    } else {
      expr
    }
  }
  formula[[length(formula)]] <- terms(formula[[length(formula)]])
  if (length(formula) == 3 && is_matrix(formula[[2]])) {
    name <- as.character(formula[[2]])
    formula[[2]] <- response_of(value_of(name), columns(name))
  }
  formula
}

# Adds the columns under the names that `lm` gives them, and returns those.
matrix_columns <- function(name, value, env, state) {
  rows <- rows_of(state$frame)
  if (!is.na(rows) && nrow(value) != rows) {
    refuse("`", name, "` has ", nrow(value), " rows, and the data ", rows, kind = "data")
  }
  taken <- setdiff(names(state$frame), names(state$computed))
  wanted <- paste0(name, colnames(value) %||% seq_len(ncol(value)))
  names <- utils::tail(make.unique(c(taken, wanted)), ncol(value))
  lapply(seq_along(names), function(j) {
    add_column(names[j], unclass(value)[, j], bquote(.(as.name(name))[, .(j + 0)]), env, state)
  })
}

response_of <- function(value, columns) {
  type <- attr(value, "type")
  if (!inherits(value, "Surv")) {
    as.call(c(quote(cbind), columns))
  } else if (type %in% c("right", "left")) {
    as.call(c(quote(Surv), columns, type = type))
  } else {
    refuse("a stored `Surv` can be censored on the right or the left; write this one out")
  }
}
