\name{stabsel_learner}
\alias{stabsel_learner}
\title{An R function as the graph learner}
\description{
\code{\link{stabsel_learn}}, \code{\link{stabsel_stars}} and \code{\link{stabsel_edges}} take a function as
\code{learner}. It gets a subsample as a data frame, and the values in \code{set} and \code{grid} as named
arguments. It returns one of these:
\itemize{
\item a square matrix, in which a non-zero \code{[i, j]} is an edge from column i to column j;
\item a data frame with the names of the columns in \code{from} and \code{to};
\item a \code{bn} of bnlearn, or an \code{igraph}.
}
An edge that runs both ways is undirected.
}
\details{
\code{stabsel_stars} needs a \code{grid}, whose points it orders by the density of their graphs.

An error in the function ends the run. To fail only that fit, signal an error of the class
\code{stabsel_fit_error}.

The function is called for one subsample at a time, in a fixed order, so its own random numbers follow
\code{\link{set.seed}}. It is not told the \code{knowledge}, but a graph that breaks it is a failed fit.
Checkpoints and shards know it by its name alone.
}
\examples{
set.seed(1)
d <- stabsel_simulate("dag", variables = 6, rows = 300)$data
correlated <- function(data, bound) abs(cor(data)) > bound
stabsel_stars(d, learner = correlated, grid = list(bound = c(0.2, 0.4, 0.6)))$selected

if (requireNamespace("bnlearn")) {
  stabsel_stars(d, learner = bnlearn::hc, grid = list(k = c(2, 8)), subsamples = 10)
}
}
