\name{stabsel_graph}
\alias{stabsel_graph}
\alias{as.matrix.stabsel_graph}
\title{A graph for other packages}
\description{
\code{as.matrix} gives the adjacency matrix, whose \code{[i, j]} is the edge from i to j. An edge of the
kinds \verb{---}, \verb{<->} and \verb{o-o} runs both ways.

So it does in \code{igraph::as.igraph}, unless the whole graph is undirected. There the columns of
\code{edges} are attributes, with \code{weight} under the name \code{correlation}, because igraph takes a
weight for a positive length.

In \code{plot}, an edge that is not stable is dashed, and an arrowhead that the subsamples do not support is grey.
}
\usage{
\method{as.matrix}{stabsel_graph}(x, value = NULL, ...)
}
\arguments{
\item{x}{A result that holds a graph.}
\item{value}{A numeric column of \code{x$edges}, such as \code{"frequency"}, to stand in place of 1.}
\item{...}{Not used.}
}
\value{
A square matrix.
}
\examples{
set.seed(1)
as.matrix(stabsel_stars(swiss), "frequency")
}
