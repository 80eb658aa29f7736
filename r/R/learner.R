# An R function as a graph learner.

# NULL unless the learner is a function. Otherwise: what Rust is told of it, the `options` that
# replace the job's, and the function that answers Rust.
#
# A job's values are numbers or words. Any other value goes there as its text, and reaches the
# function as the object that was given.
own_learner <- function(options) {
  learner <- options[["learner"]]
  if (!is.function(learner)) {
    return(NULL)
  }
  fixed <- as.list(options[["set"]])
  grid <- as.list(options[["grid"]])
  is_plain <- vapply(grid, function(axis) is.numeric(axis) || is.character(axis), NA)
  objects <- lapply(grid[!is_plain], function(axis) {
    stats::setNames(as.list(axis), lapply(axis, as_word))
  })
  grid[!is_plain] <- lapply(objects, function(axis) as.list(names(axis)))
  name <- attr(learner, "name")

  learn <- function(data, values) {
    values[names(fixed)] <- fixed
    values[names(objects)] <- Map(`[[`, objects, values[names(objects)])
    # A traceback then shows names, and not the whole subsample.
    arguments <- lapply(names(values), function(name) call("$", quote(values), as.name(name)))
    call <- as.call(c(quote(learner), quote(data), stats::setNames(arguments, names(values))))
    tryCatch(arcs_of(eval(call), names(data), name), stabsel_fit_error = conditionMessage)
  }
  set <- lapply(fixed, function(value) if (is_number(value)) value else as_word(value))
  list(
    declared = list(name, as.list(c(names(fixed), names(grid)))),
    options = list(learner = name, set = set, grid = grid)[c(TRUE, TRUE, length(grid) > 0)],
    learn = learn
  )
}

as_word <- function(value) if (is_string(value)) value else deparse1(value)

# A row for each arc in what a learner `found`, with the positions of its two `columns`.
arcs_of <- function(found, columns, name) {
  if (inherits(found, "bn")) {
    found <- as.data.frame(found$arcs)
  } else if (inherits(found, "igraph")) {
    found <- igraph::as_adjacency_matrix(found, sparse = FALSE)
  } else if (inherits(found, "Matrix")) {
    found <- as.matrix(found)
  }
  arcs <- if (is.data.frame(found) && all(c("from", "to") %in% names(found))) {
    cbind(match(found$from, columns), match(found$to, columns))
  } else if (is_adjacency(found, length(columns))) {
    order <- match(colnames(found), columns)
    arcs <- which(found != 0, arr.ind = TRUE)
    if (setequal(order, seq_along(columns))) matrix(order[arcs], ncol = 2) else arcs
  }
  if (is.null(arcs) || anyNA(arcs)) {
    refuse(
      "`", name, "` returned no graph of the ", length(columns), " columns; return a square ",
      "matrix without NA, a data frame with `from` and `to`, a `bn` or an `igraph`"
    )
  }
  arcs
}

is_adjacency <- function(x, nodes) {
  is.matrix(x) && all(dim(x) == nodes) && (is.numeric(x) || is.logical(x)) && !anyNA(x)
}
