# Data with a known truth, and how close a graph comes to it.

stabsel_simulate <- function(kind, ..., seed = NULL) {
  options <- list(...)
  options$family <- family_of(options[["family"]])$name
  drawn <- ask("simulate", kind = kind, options = options, seed = seed %||% draw_seed())
  simulation <- list(data = table_of(drawn$data), truth = table_of(drawn$truth))
  structure(simulation, graph = drawn$graph, class = "stabsel_simulation")
}

print.stabsel_simulation <- function(x, ...) {
  cat("Simulated `data`, of", nrow(x$data), "rows and", ncol(x$data), "columns. Their `truth`:\n")
  print(x$truth, ...)
  invisible(x)
}

stabsel_compare <- function(graph, truth) {
  compared <- ask("compare", graph = graph_source(graph), truth = graph_source(truth))
  structure(compared$figures, text = compared$text, class = "stabsel_comparison")
}

graph_source <- function(x) {
  if (is_string(x)) {
    list(file = path.expand(x))
  } else if (inherits(x, "stabsel_simulation")) {
    list(text = attr(x, "graph") %||% refuse("this simulation has no graph; see its `truth`"))
  } else {
    list(text = held(as_result(x), "json"))
  }
}

print.stabsel_comparison <- function(x, ...) {
  cat(attr(x, "text"))
  invisible(x)
}
