% Written by `cargo xtask generate` from the options' declarations.
\name{stabsel_stars}
\alias{stabsel_stars}
\title{Tune a graph learner by the stability of its edges, and return its graph}
\usage{
stabsel_stars(
  data,
  learner = NULL,
  set = NULL,
  knowledge = NULL,
  transform = NULL,
  adjust = NULL,
  lags = NULL,
  nonlinear = NULL,
  group = NULL,
  blocks = NULL,
  grid = NULL,
  log_scale = NULL,
  rule = NULL,
  cutoff = NULL,
  measure = NULL,
  threshold = NULL,
  subsamples = NULL,
  fraction = NULL,
  replace = NULL,
  strata = NULL,
  columns = NULL,
  exclude = NULL,
  categorical = NULL,
  max_categories = NULL,
  missing = NULL,
  sheet = NULL,
  decimal = NULL,
  encoding = NULL,
  transpose = NULL,
  seed = NULL,
  checkpoint = NULL,
  shard = NULL,
  threads = NULL,
  progress = NULL,
  quiet = FALSE
)
}
\arguments{
\item{data}{A data frame, a matrix, a list of columns, or the path of a file.}
\item{learner}{The graph learner. One of boss, fges, pc, fci, gfci, dagma, glasso, mb. By default boss. It may also be a function; see \verb{?stabsel_learner}.}
\item{set}{A value for one of the learner's parameters, such as \verb{penalty} or \verb{alpha}. Give a named list.}
\item{knowledge}{A Tetrad knowledge file, with tiers and forbidden or required edges. Give its path or its lines.}
\item{transform}{What is done to numeric columns first. By default auto. \verb{"auto"}: Wild values lose their say, and each column is read on the scale that suits the data. \verb{"none"}: Nothing, as in Tetrad. \verb{"rank"}: Each value becomes the normal quantile of its rank (Liu, Lafferty and Wasserman 2009). \verb{"clr"}: Log-ratios, for counts or shares of a whole.}
\item{adjust}{Condition everything on these columns, such as batch, age or site. They are not nodes.}
\item{lags}{Add the values of this many earlier rows as nodes \verb{x:1}, \verb{x:2}, ..., within each group. By default 0.}
\item{nonlinear}{Find smooth relations that are not monotone, too. Give \verb{TRUE} or \verb{FALSE}.}
\item{group}{Draw together the rows that share a value of this column, such as a subject's visits. Give its name, with or without quotes, or a vector.}
\item{blocks}{Draw runs of this many neighbouring rows, as a series needs; or \verb{copies} of a row together; or \verb{off}. \verb{auto} asks the data. By default auto.}
\item{grid}{The values to try for a parameter: a list, or \verb{LOW:HIGH[:STEP]} (step 0.5). By default a pilot finds them. Give a named list.}
\item{log_scale}{Read the grid's numbers as exponents of 10. Give \verb{TRUE} or \verb{FALSE}.}
\item{rule}{How StARS chooses its point: by default \verb{agreement}, or \verb{cutoff} if a cutoff is given. \verb{"agreement"}: The point at which disjoint halves of the data agree best. \verb{"cutoff"}: Tetrad's: the largest instability below the cutoff. \verb{"monotone"}: The StARS paper's: the last point before the instability exceeds the cutoff.}
\item{cutoff}{The bound on the instability under the rules \verb{cutoff} and \verb{monotone}: by default 0.05.}
\item{measure}{What two fits must share to agree on an edge. By default adjacency. \verb{"adjacency"}: That its nodes are adjacent. \verb{"orientation"}: Its kind and direction too.}
\item{threshold}{The share of the subsamples from which an edge, or its direction, is stable: by default 0.6.}
\item{subsamples}{The number of subsamples: by default 20 for stars, 100 for edges, and 20 for terms (10 in a large table; under \verb{threshold} 100, or 60 for boost).}
\item{fraction}{The share of the rows or groups in each subsample: by default the rule's for stars, 0.5 for edges, and 0.9 for terms (0.7 under \verb{threshold}).}
\item{replace}{Draw rows with replacement. Give \verb{TRUE} or \verb{FALSE}.}
\item{strata}{Keep the share of each value of this column in every subsample. Give its name, with or without quotes, or a vector.}
\item{columns}{Use only these columns, in the file's order; \verb{*} matches any text.}
\item{exclude}{Leave these columns out.}
\item{categorical}{Read these columns, or \verb{all}, as categories.}
\item{max_categories}{Read numeric columns with at most this many distinct values as categories.}
\item{missing}{More codes for a missing cell, such as \verb{n.d.} or \verb{-99}; \verb{none} stops the guessing of codes.}
\item{sheet}{A workbook's sheet, by name or by number from 1. The default is the first with any cells.}
\item{decimal}{The decimal mark, where the numbers do not show it. \verb{"point"}: \verb{1,234.5} \verb{"comma"}: \verb{1.234,5}}
\item{encoding}{The file's encoding, such as \verb{windows-1250} or \verb{macintosh}, where it cannot be told.}
\item{transpose}{The file has a row for each variable, as a table of gene expression does. Give \verb{TRUE} or \verb{FALSE}.}
\item{seed}{The source of all randomness. By default it is drawn from R's generator, and so follows \verb{set.seed}; with \verb{checkpoint} or \verb{shard} it is 1.}
\item{checkpoint}{A file in which finished subsamples are saved, and from which the same call resumes.}
\item{shard}{\verb{"I/N"} computes only part I of N, for \verb{stabsel_merge}.}
\item{threads}{The number of threads, which never changes the result. By default it is the option \verb{stabsel.threads}, or else one for each core.}
\item{progress}{Whether to show a progress bar, as an interactive session does. A function is called with a stage, the units done and their total instead.}
\item{quiet}{Show no progress bar, and no notes on the data.}
}
% End of the generated part.
\description{
Runs a graph learner on subsamples at each point of a grid, chooses the point at which its
edges are stable, and learns the graph of all rows there. Each edge comes with its frequency.
}
\value{
A \link[=stabsel_result]{result} with the tables \code{edges}, \code{path} and
\code{frequencies}, and the chosen values in \code{selected}. With \code{shard}, a part for \code{\link{stabsel_merge}}.
}
\seealso{
\link{stabsel_graph}, \link{stabsel_data}, \link{stabsel_learner}
}
\examples{
set.seed(1)
simulated <- stabsel_simulate("dag", variables = 8)
g <- stabsel_stars(simulated$data, learner = "boss")
g
plot(g)
stabsel_compare(g, simulated)
}
