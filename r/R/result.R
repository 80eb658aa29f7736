# A result is the text of its file. It acts as a list of its tables and fields, which Rust reads out
# of that text when they are asked for.

# `job` has the `frame` and its `recipe`. Like `lm`, a model keeps only the columns that it uses.
result_of <- function(reply, call = NULL, job = NULL, row_names = NULL) {
  if (!is.null(reply$shard)) {
    shard <- list(name = reply$shard, json = reply$json, recipe = job$recipe)
    return(structure(shard, class = "stabsel_shard"))
  }
  is_graph <- reply$command %in% c("learn", "stars", "edges")
  kind <- if (is_graph) "graph" else if (reply$command != "predict") "model"
  frame <- job$frame
  if (is.list(frame)) {
    frame <- frame[tolower(names(frame)) %in% tolower(reply$columns)]
  }
  parts <- list(
    call = call, json = reply$json, recipe = job$recipe, frame = frame,
    row_names = if (!is_graph) row_names
  )
  structure(parts, class = paste0("stabsel_", c(reply$command, kind, "result")))
}

held <- function(x, part) .subset2(x, part)

about <- function(x, action, ...) ask(action, result = held(x, "json"), ...)

as_result <- function(x) {
  if (is_string(x)) {
    x <- stabsel_load(x)
  }
  if (!inherits(x, "stabsel_result")) {
    refuse("this ", class(x)[1], " is not a result; give one, or the path of its file")
  }
  x
}

`$.stabsel_result` <- function(x, name) x[[name]]

`[[.stabsel_result` <- function(x, i, ...) {
  name <- if (is.character(i)) i else names(x)[[i]]
  if (name %in% names(unclass(x))) {
    return(held(x, name))
  }
  part <- about(x, "part", name = name)
  if (!is.null(part$table)) {
    # Without rows, numbers and flags look alike, and an empty logical serves as either.
    table_of(lapply(part$table, function(x) if (identical(x, double())) logical() else x))
  } else if (name == "warnings") {
    as.character(unlist(part$field))
  } else {
    part$field
  }
}

`[.stabsel_result` <- function(x, i) as.list(x)[i]

names.stabsel_result <- function(x) c(unique(unlist(about(x, "contents"), FALSE, FALSE)), "call")

length.stabsel_result <- function(x) length(names(x))

as.list.stabsel_result <- function(x, ...) {
  sapply(names(x), function(name) x[[name]], simplify = FALSE)
}

as.data.frame.stabsel_result <- function(x, row.names = NULL, optional = FALSE, ...) x[[1]]

str_result <- function(object, ...) utils::str(as.list(object), ...)

print.stabsel_result <- function(x, ...) {
  cat(stabsel_report(x))
  invisible(x)
}

print.stabsel_shard <- function(x, ...) {
  cat("Shard ", x$name, ", for stabsel_merge()\n", sep = "")
  invisible(x)
}

summary.stabsel_result <- function(object, ...) {
  summary <- list(
    call = object$call,
    text = stabsel_report(object),
    notes = object$notes,
    warnings = object$warnings,
    coefficients = if (inherits(object, "stabsel_model")) coefficient_matrix(object)
  )
  structure(summary, class = "summary.stabsel_result")
}

print.summary.stabsel_result <- function(x, ...) {
  if (!is.null(x$call)) {
    cat("Call:", deparse(x$call, nlines = 10), "", sep = "\n")
  }
  cat(x$text)
  for (remark in c(sprintf("Note: %s", x$notes), sprintf("Warning: %s", x$warnings))) {
    cat("", strwrap(remark, exdent = 2), sep = "\n")
  }
  invisible(x)
}

stabsel_report <- function(result, file = NULL, format = NULL, table = NULL) {
  path <- if (!is.null(file)) path.expand(file)
  text <- if (inherits(result, "stabsel_shard") && !is.null(file)) {
    ask("write", text = result$json, file = path)
  } else {
    about(as_result(result), "render", format = format, table = table, file = path)
  }
  if (is.null(file)) text else invisible(file)
}

stabsel_load <- function(file) result_of(ask("load", file = path.expand(file)))
