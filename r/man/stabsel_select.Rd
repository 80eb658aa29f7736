% Written by `cargo xtask generate` from the options' declarations.
\name{stabsel_select}
\alias{stabsel_select}
\title{Find the stable terms of each parameter of a GAMLSS, and refit it with them}
\usage{
stabsel_select(
  formula = NULL,
  data = NULL,
  family = NULL,
  mu = NULL,
  sigma = NULL,
  nu = NULL,
  tau = NULL,
  link = NULL,
  weights = NULL,
  group = NULL,
  truncate = NULL,
  standardize = NULL,
  response = NULL,
  mu_scope = NULL,
  sigma_scope = NULL,
  nu_scope = NULL,
  tau_scope = NULL,
  strata = NULL,
  blocks = NULL,
  holes = NULL,
  wild = NULL,
  logarithms = NULL,
  engine = NULL,
  mu_engine = NULL,
  sigma_engine = NULL,
  nu_engine = NULL,
  tau_engine = NULL,
  set = NULL,
  fdr = NULL,
  c0 = NULL,
  cluster = NULL,
  fast = NULL,
  rule = NULL,
  cutoff = NULL,
  threshold = NULL,
  correlation = NULL,
  grouping = NULL,
  unpaired = NULL,
  max_false = NULL,
  assumption = NULL,
  subsamples = NULL,
  fraction = NULL,
  replace = NULL,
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
\item{formula}{The response and the terms of mu. It is another name for \verb{mu}.}
\item{data}{A data frame, a matrix, a list of columns, or the path of a file. Other variables come from the formulas' environments.}
\item{family}{The response's distribution, by its name in R's gamlss: NO, GA, PO, NBI, BI, BCTo, ... In \verb{fit}, \verb{auto} tries all that suit the response, and keeps the one with the least AIC. By default NO. It may also be a family of gamlss.dist or stats, which brings its links.}
\item{mu}{The response and the terms of mu, as in R: \verb{y ~ x + pb(z)}.}
\item{sigma}{The terms of sigma, such as \verb{~ x}. By default it is a constant.}
\item{nu}{The terms of nu.}
\item{tau}{The terms of tau.}
\item{link}{Another link than the family's own for a parameter, such as \verb{identity} for \verb{sigma}. Give a named list.}
\item{weights}{A column of weights. A fit counts them like repeated rows, but a subsample takes rows whole. Give its name, with or without quotes, or a vector.}
\item{group}{A column whose equal values mark rows that belong together, such as a subject's visits. They are drawn together, and standard errors are robust to their correlation. Give its name, with or without quotes, or a vector.}
\item{truncate}{The range outside which no response could have been observed. Either end may be empty, and a count at an end is outside: \verb{0:} leaves the counts from 1 up. Give two numbers, such as \verb{c(0, Inf)}.}
\item{standardize}{Give coefficients per standard deviation of their predictor. The fit is the same. Give \verb{TRUE} or \verb{FALSE}.}
\item{response}{The response. Every other column is then a candidate for mu, sigma and the chance of a mass such as that at 0, unless a scope is given.}
\item{mu_scope}{The candidates for mu, such as \verb{~ x + pb(z)}. The terms of \verb{mu} are always in.}
\item{sigma_scope}{The candidates for sigma.}
\item{nu_scope}{The candidates for nu.}
\item{tau_scope}{The candidates for tau.}
\item{strata}{Keep the share of each value of this column in every subsample and fold. Give its name, with or without quotes, or a vector.}
\item{blocks}{Which rows are drawn together where no column names their groups: a number of neighbouring rows, \verb{copies}, \verb{off}, or \verb{auto} for what the data call for. By default auto.}
\item{holes}{What becomes of a row in which a candidate has no value. By default fill. \verb{"fill"}: The hole is filled from the other candidates, and a mostly empty candidate is left out. \verb{"drop"}: The row is left out.}
\item{wild}{What becomes of a cell that lies far beyond the rest of its column. By default bound. \verb{"bound"}: The search pulls it in to the edge of the other values. \verb{"keep"}: It stays as it is.}
\item{logarithms}{The candidates that are tried as their logarithms; \verb{none}; or \verb{all} that have long tails. Where every column is a candidate for mu, the default is those whose logarithm suits the response.}
\item{engine}{What selects terms in a subsample, for each parameter that is not given its own engine. One of stepwise, lasso, group-lasso, sparse-group-lasso. By default stepwise.}
\item{mu_engine}{Another engine for mu.}
\item{sigma_engine}{Another engine for sigma.}
\item{nu_engine}{Another engine for nu.}
\item{tau_engine}{Another engine for tau.}
\item{set}{A value for one of the engines' parameters, such as \verb{k}, \verb{alpha} or \verb{lasso.alpha}. Give a named list.}
\item{fdr}{Keep the terms whose q-value is at most this false discovery rate: by default 0.05, unless \verb{threshold} or \verb{max_false} asks for its own rule.}
\item{c0}{Redraw the candidates that have at least this |correlation| with another.}
\item{cluster}{The |correlation| from which candidates pool their votes under \verb{threshold}. By default 0.8.}
\item{fast}{Draw only 10 subsamples, or under \verb{threshold} 30 of 60\% of the rows. Give \verb{TRUE} or \verb{FALSE}.}
\item{rule}{How StARS chooses its point: by default \verb{agreement}, or \verb{cutoff} if a cutoff is given. \verb{"agreement"}: The point at which disjoint halves of the data agree best. \verb{"cutoff"}: Tetrad's: the largest instability below the cutoff. \verb{"monotone"}: The StARS paper's: the last point before the instability exceeds the cutoff.}
\item{cutoff}{The bound on the instability under the rules \verb{cutoff} and \verb{monotone}: by default 0.05.}
\item{threshold}{The share of the subsamples from which an edge or a term is stable: by default 0.6 for edges. For terms it replaces the rule \verb{fdr}.}
\item{correlation}{What c0 is compared with. By default pearson. \verb{"pearson"}: Of the values. \verb{"spearman"}: Of their ranks.}
\item{grouping}{How correlated columns are grouped. By default neighbours. \verb{"neighbours"}: A column's group is itself and its neighbours, so groups overlap. \verb{"communities"}: Groups are disjoint communities, found by label propagation (Raghavan, Albert and Kumara 2007) with the |correlations| as weights.}
\item{unpaired}{Count a selection under draws even if it is not also made without them, as R does. Give \verb{TRUE} or \verb{FALSE}.}
\item{max_false}{Keep the expected number of false selections at or below this.}
\item{assumption}{What the bound on false selections assumes. By default unimodal. \verb{"none"}: Nothing: Meinshausen and Bühlmann's (2010) bound q²/((2π - 1)m). \verb{"unimodal"}: The share of pairs whose halves both select the item is unimodal (Shah and Samworth 2013). \verb{"r-concave"}: That share is -1/2-concave, and the frequency is -1/4-concave (Shah and Samworth 2013).}
\item{subsamples}{The number of subsamples: by default 20 for stars, 100 for edges, and 20 for terms (10 in a large table; under \verb{threshold} 100, or 60 for boost).}
\item{fraction}{The share of the rows or groups in each subsample: by default the rule's for stars, 0.5 for edges, and 0.9 for terms (0.7 under \verb{threshold}).}
\item{replace}{Draw rows with replacement. Give \verb{TRUE} or \verb{FALSE}.}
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
The terms in \code{formula}, \code{sigma}, \code{nu} and \code{tau} are always in the model, and those
in the scopes are candidates. Each candidate is tested in many subsamples, which gives its q-value: the
lowest false discovery rate at which it is kept.
}
\value{
A \link[=stabsel_result]{result} with the tables \code{terms} and \code{clusters}, and those of
the refitted model. With \code{shard}, a part for \code{\link{stabsel_merge}}.
}
\seealso{
\link{stabsel_model}, \link{stabsel_data}
}
\examples{
set.seed(1)
d <- stabsel_simulate("regression", family = "GA", candidates = 8)$data
s <- stabsel_select(y ~ 1, data = d, family = "GA", mu_scope = ~., sigma_scope = ~.)
s
plot(s)
formula(s, "sigma")
}
