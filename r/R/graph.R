# A graph in the forms that other packages take.

# The edges, with each that reads the same from both ends also reversed.
both_ways <- function(edges) {
  reversed <- edges[edges$kind %in% c("---", "<->", "o-o"), ]
  rbind(edges, renamed(reversed, c(from = "to", to = "from")), make.row.names = FALSE)
}

as.matrix.stabsel_graph <- function(x, value = NULL, ...) {
  nodes <- x$graph$nodes
  arcs <- both_ways(x$edges)
  adjacency <- matrix(0, length(nodes), length(nodes), dimnames = list(nodes, nodes))
  places <- cbind(match(arcs$from, nodes), match(arcs$to, nodes))
  numbers <- names(Filter(Negate(is.character), arcs))
  adjacency[places] <- if (is.null(value)) 1 else arcs[[one_of(value, numbers)]]
  adjacency
}

# igraph takes an attribute `weight` for a positive length, which a partial correlation is not.
as_igraph <- function(x, ...) {
  graph <- x$graph
  directed <- graph$kind != "undirected"
  edges <- renamed(x$edges, c(weight = "correlation"))
  edges <- if (directed) both_ways(edges) else edges
  converted <- igraph::graph_from_data_frame(edges, directed, data.frame(name = graph$nodes))
  igraph::set_graph_attr(converted, "kind", graph$kind)
}

nobs.stabsel_graph <- function(object, ...) object$data$rows
