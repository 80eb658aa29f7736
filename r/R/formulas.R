# From R's formulas to text that names only columns and constants.
#
# Rust evaluates a formula. What only R can know is evaluated here first: a variable of the
# formula's environment, or a call of a function that Rust lacks. A value for each row becomes a
# column, and any other value is written into the formula.

operators <- c(
  "~", "+", "-", "*", "/", "^", ":", "(", "%in%", "%%", "|", "||", "&", "!",
  "==", "!=", "<", ">", "<=", ">="
)

constants <- c(".", "T", "F", "pi", "Inf")

cache <- new.env()

rust_functions <- function() {
  cache$functions <- cache$functions %||% c(operators, ask("functions"))
  cache$functions
}

# Resolves the formulas and the roles among `options`. It gives those options, the `frame` with the
# columns that they need, and the `recipe` by which other rows get the same columns.
resolved <- function(options, frame) {
  state <- list2env(list(frame = frame, computed = list(), named = character()))
  formulas <- Filter(is.call, options[intersect(formula_options, names(options))])
  for (name in names(formulas)) {
    env <- environment(formulas[[name]]) %||% globalenv()
    options[[name]] <- text_of(resolve(without_matrices(formulas[[name]], env, state), env, state))
  }
  for (role in intersect(roles, names(options))) {
    if (!is_string(options[[role]])) {
      options[[role]] <- add_role(role, options[[role]], state)
    }
  }
  # `.` stands for the data's own columns, as it does in `lm`.
  has_dot <- "." %in% state$named || !is.null(options[["response"]])
  if (has_dot && length(state$computed)) {
    options$exclude <- c(options[["exclude"]], names(state$computed), state$matrices)
  }
  dates <- Filter(function(name) is_date(state$frame[[name]]), columns_among(state$named, state))
  env <- if (length(formulas)) environment(formulas[[1]])
  recipe <- list(computed = state$computed, dates = dates, env = env)
  list(options = options, frame = dates_as_numbers(state$frame, dates), recipe = recipe)
}

columns_among <- function(names, state) intersect(names, names(state$frame))

text_of <- function(expr) {
  control <- c("keepNA", "niceNames", "digits17")
  paste(trimws(deparse(expr, 500, backtick = TRUE, control = control)), collapse = " ")
}

resolve <- function(expr, env, state) {
  variables <- all.vars(expr)
  # A file's columns are known only to Rust.
  foreign <- if (is.list(state$frame)) setdiff(variables, c(names(state$frame), constants))
  calls <- setdiff(all.names(expr), c(variables, rust_functions()))
  is_rusts <- is.call(expr) && called(expr) %in% rust_functions()
  if (!length(foreign) && !length(calls) && (is_rusts || !is.call(expr))) {
    state$named <- c(state$named, variables)
    expr
  } else if (is_rusts) {
    with_operands(expr, function(operand) resolve(operand, env, state))
  } else {
    evaluated(expr, env, state)
  }
}

# The call with each operand changed. A sum of a thousand terms is too deep for recursion.
with_operands <- function(expr, change) {
  is_sum <- function(expr) is.call(expr) && length(expr) == 3 && called(expr) %in% c("+", "-")
  if (!is_sum(expr)) {
    return(as.call(c(as.name(called(expr)), lapply(as.list(expr)[-1], change))))
  }
  steps <- list()
  while (is_sum(expr)) {
    steps[[length(steps) + 1]] <- as.list(expr)[-2]
    expr <- expr[[2]]
  }
  add <- function(sum, step) as.call(list(step[[1]], sum, change(step[[2]])))
  Reduce(add, rev(steps), change(expr))
}

# The name of a call's function, without its package.
called <- function(expr) {
  head <- expr[[1]]
  head <- if (is.call(head) && identical(head[[1]], quote(`::`))) head[[3]] else head
  if (is.name(head)) as.character(head) else deparse1(head)
}

is_extraction <- function(expr) is.call(expr) && called(expr) %in% c("$", "[[", "[")

# What stands for `expr`. One that R does not know either is left for Rust to report.
evaluated <- function(expr, env, state) {
  is_known <- if (is.name(expr)) {
    !is.function(get0(as.character(expr), env, ifnotfound = identity))
  } else {
    !is.name(expr[[1]]) || exists(called(expr), env, mode = "function")
  }
  if (!is_known || !is.list(state$frame)) {
    return(expr)
  }
  name <- if (is.name(expr)) as.character(expr) else text_of(expr)
  value <- eval(expr, state$frame, env)
  if (!is_column(value) || inherits(value, "smooth")) {
    refuse("`", name, "` is no vector of numbers or labels; put its columns into the data")
  }
  rows <- rows_of(state$frame)
  if (!is.na(rows) && NROW(value) != rows) {
    return(constant_of(name, value, rows))
  }
  state$named <- c(state$named, name)
  add_column(name, value, expr, env, state)
}

add_column <- function(name, value, expr, env, state) {
  state$frame[[name]] <- value
  state$computed[[name]] <- list(expr = expr, env = env)
  as.name(name)
}

constant_of <- function(name, value, rows, longest = 200) {
  if (length(value) > longest) {
    refuse("`", name, "` has ", length(value), " values for ", rows, " rows", kind = "data")
  }
  as.vector(if (is_date(value)) as.numeric(value) else value)
}

add_role <- function(role, value, state) {
  if (!is.list(state$frame) || !isTRUE(NROW(value) == rows_of(state$frame))) {
    refuse("`", role, "` takes a column's name, or a value for each row of a data frame")
  }
  as.character(add_column(paste0("(", role, ")"), value, value, baseenv(), state))
}

# In a formula a date counts days, and a time seconds, as in `lm`.
dates_as_numbers <- function(frame, dates) {
  for (name in intersect(dates, names(frame))) {
    frame[[name]] <- as.numeric(frame[[name]])
  }
  frame
}

# `data` with the columns of a `recipe`. New rows get only those that follow from their own columns,
# since a vector in the environment belongs to the old ones.
following <- function(recipe, data, are_new = TRUE) {
  frame <- frame_of(data)
  for (name in setdiff(if (is.list(frame)) names(recipe$computed), names(frame))) {
    expr <- recipe$computed[[name]]$expr
    sources <- all.vars(if (is_extraction(expr)) expr[[2]] else expr)
    follows <- is.call(expr) && any(sources %in% names(frame))
    value <- if (follows || !are_new) eval(expr, frame, recipe$computed[[name]]$env)
    if (isTRUE(NROW(value) == rows_of(frame))) {
      frame[[name]] <- value
    }
  }
  dates_as_numbers(frame, recipe$dates)
}

# Rust's text as a formula, with the calls that R evaluated back in their places.
formula_from <- function(text, recipe) {
  calls <- lapply(recipe$computed, `[[`, "expr")
  expr <- do.call(substitute, list(str2lang(with_backticks(text)), as.list(calls)))
  stats::as.formula(expr, recipe$env %||% globalenv())
}

# Rust leaves some names bare that R cannot read so, such as `repeat` and `_id`.
with_backticks <- function(text) {
  quoted <- r"{(["`])(?:\\.|.)*?\1(*SKIP)(*FAIL)}"
  names <- r"{if|else|for|while|repeat|in|next|break|function|NULL|NA|NaN|_[\w.]*}"
  gsub(sprintf(r"{%s|(?<![\w.%%])(%s)(?![\w.])}", quoted, names), "`\\2`", text, perl = TRUE)
}
