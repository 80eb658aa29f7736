% Written by `cargo xtask generate` from the options' declarations.
\name{stabsel_edges}
\alias{stabsel_edges}
\title{Find each edge's frequency over subsamples, and the consensus graph}
\usage{
stabsel_edges(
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
  ensemble = NULL,
  c0 = NULL,
  c0_grid = NULL,
  threshold = NULL,
  correlation = NULL,
  grouping = NULL,
  unpaired = NULL,
  max_false = NULL,
  assumption = NULL,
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
\item{ensemble}{Which pairs the consensus keeps. By default threshold. \verb{"threshold"}: Those whose frequency reaches the threshold. \verb{"preserved"}: Every pair that was ever adjacent. \verb{"highest"}: Those whose most frequent kind is more frequent than their absence. \verb{"majority"}: Those that have one kind in over half of the fits.}
\item{c0}{Redraw the columns that have at least this |correlation| with another.}
\item{c0_grid}{Redraw them at each of these values of c0, for confidence curves.}
\item{threshold}{The share of the subsamples from which an edge or a term is stable: by default 0.6 for edges. For terms it replaces the rule \verb{fdr}.}
\item{correlation}{What c0 is compared with. By default pearson. \verb{"pearson"}: Of the values. \verb{"spearman"}: Of their ranks.}
\item{grouping}{How correlated columns are grouped. By default neighbours. \verb{"neighbours"}: A column's group is itself and its neighbours, so groups overlap. \verb{"communities"}: Groups are disjoint communities, found by label propagation (Raghavan, Albert and Kumara 2007) with the |correlations| as weights.}
\item{unpaired}{Count a selection under draws even if it is not also made without them, as R does. Give \verb{TRUE} or \verb{FALSE}.}
\item{max_false}{Keep the expected number of false selections at or below this.}
\item{assumption}{What the bound on false selections assumes. By default unimodal. \verb{"none"}: Nothing: Meinshausen and Bühlmann's (2010) bound q²/((2π - 1)m). \verb{"unimodal"}: The share of pairs whose halves both select the item is unimodal (Shah and Samworth 2013). \verb{"r-concave"}: That share is -1/2-concave, and the frequency is -1/4-concave (Shah and Samworth 2013).}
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
Runs a graph learner on subsamples at fixed settings, and joins their graphs into one.
}
\value{
A \link[=stabsel_result]{result} with the tables \code{edges} and \code{frequencies}. With \code{shard}, a part for \code{\link{stabsel_merge}}.
}
\seealso{
\link{stabsel_graph}, \link{stabsel_data}, \link{stabsel_learner}
}
\examples{
set.seed(1)
g <- stabsel_edges(swiss, subsamples = 20)
head(g$frequencies)
}
