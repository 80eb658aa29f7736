% Written by `cargo xtask generate` from the options' declarations.
\name{stabsel_learn}
\alias{stabsel_learn}
\title{Learn one graph, at fixed settings}
\usage{
stabsel_learn(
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
\item{threads}{The number of threads, which never changes the result. By default it is the option \verb{stabsel.threads}, or else one for each core.}
\item{progress}{Whether to show a progress bar, as an interactive session does. A function is called with a stage, the units done and their total instead.}
\item{quiet}{Show no progress bar, and no notes on the data.}
}
% End of the generated part.
\description{
Runs one graph learner on all rows, with the values in \code{set}.
}
\value{
A \link[=stabsel_result]{result} with the table \code{edges}.
}
\seealso{
\link{stabsel_graph}, \link{stabsel_data}, \link{stabsel_learner}
}
\examples{
g <- stabsel_learn(swiss, learner = "pc", set = list(alpha = 0.01))
g$edges
}
