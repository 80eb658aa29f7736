\name{stabsel_simulate}
\alias{stabsel_simulate}
\alias{stabsel_compare}
\title{Data with a known truth, and how close a graph comes to it}
\description{
\code{stabsel_simulate} draws data. \code{stabsel_compare} scores a graph against the true one.
}
\usage{
stabsel_simulate(kind, ..., seed = NULL)

stabsel_compare(graph, truth)
}
\arguments{
\item{kind}{\code{"dag"}, \code{"ggm"}, \code{"regression"} or \code{"growth"}.}
\item{...}{The options of that kind, which are listed below.}
\item{seed}{By default it is drawn from R's generator.}
\item{graph, truth}{A result, a simulation, or the path of a result, a Tetrad graph or a CSV edge list.}
}
\value{
A simulation is a list of the data frames \code{data} and \code{truth}. A comparison is a list of the
precision, recall and F1 of the \code{adjacencies} and of the \code{arrowheads}, and the structural
Hamming distance \code{shd}.
}
% Written by `cargo xtask generate` from the options' declarations.
\section{Options of "dag"}{
A linear structural equation model on a random DAG.
\describe{
\item{\code{rows}}{The number of rows. By default 1000.}
\item{\code{variables}}{The number of columns. By default 20.}
\item{\code{latents}}{The number of further, unobserved variables, each a cause of two columns of a DAG. By default 0.}
\item{\code{structure}}{The graph's shape. By default random.}
\item{\code{degree}}{The mean degree of a random or scale-free graph; 0 gives pure noise. By default 4.}
\item{\code{min_weight}}{The smallest absolute edge weight. By default 0.25.}
\item{\code{max_weight}}{The largest absolute edge weight. By default 1.}
\item{\code{noise}}{The distribution of each variable's own noise. By default gaussian.}
\item{\code{categorical_share}}{The share of the columns that are cut into three categories. By default 0.}
\item{\code{missing_share}}{The share of the cells that are missing, completely at random. By default 0.}
}
}
\section{Options of "ggm"}{
A Gaussian graphical model on a random undirected graph.
\describe{
\item{\code{rows}}{The number of rows. By default 1000.}
\item{\code{variables}}{The number of columns. By default 20.}
\item{\code{structure}}{The graph's shape. By default random.}
\item{\code{degree}}{The mean degree of a random or scale-free graph; 0 gives pure noise. By default 4.}
\item{\code{min_weight}}{The smallest absolute edge weight. By default 0.25.}
\item{\code{max_weight}}{The largest absolute edge weight. By default 1.}
\item{\code{noise}}{The distribution of each variable's own noise. By default gaussian.}
\item{\code{categorical_share}}{The share of the columns that are cut into three categories. By default 0.}
\item{\code{missing_share}}{The share of the cells that are missing, completely at random. By default 0.}
}
}
\section{Options of "regression"}{
A response \verb{y} whose parameters depend on a few of the candidates \verb{x1}, \verb{x2}, ....
\describe{
\item{\code{family}}{The distribution of the response. By default NO.}
\item{\code{rows}}{The number of rows. By default 500.}
\item{\code{candidates}}{The number of predictors, true and false. By default 20.}
\item{\code{design}}{How the candidates are correlated. By default independent.}
\item{\code{correlation}}{The design's correlation: 0.7, or 0.98 for near-duplicates, unless given.}
\item{\code{block}}{The number of candidates in a block. By default 5.}
\item{\code{skewed}}{Whether numeric candidates are log-normal instead of normal. Their mean is 0 and their variance 1 either way.}
\item{\code{factors}}{How many of the last candidates without an effect are factors. By default 0.}
\item{\code{terms}}{How many candidates drive mu, sigma, nu and tau, of those that the family has. They are spread evenly over the candidates, and their signs alternate. By default 3, 2, 0, 0.}
\item{\code{shape}}{The shape of the effects. By default linear.}
\item{\code{strength}}{An effect's |z| over √rows. At 0, the response is pure noise. By default 0.4.}
\item{\code{groups}}{The number of equal groups of consecutive rows, if rows are not independent.}
\item{\code{intraclass}}{The correlation within a group, of each candidate and of the response's noise. By default 0.5.}
\item{\code{trials}}{The number of binomial trials: 1 for \verb{BI} and 10 for \verb{BB}, unless given.}
}
}
\section{Options of "growth"}{
Children's weights by sex and age at several sites.
\describe{
\item{\code{rows}}{The number of rows. By default 3000.}
\item{\code{sites}}{The number of sites. The last has a single row. By default 30.}
}
}
% End of the generated part.
\examples{
set.seed(1)
simulated <- stabsel_simulate("dag", variables = 8, rows = 500)
stabsel_compare(stabsel_learn(simulated$data), simulated)
}
