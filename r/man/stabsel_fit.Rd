% Written by `cargo xtask generate` from the options' declarations.
\name{stabsel_fit}
\alias{stabsel_fit}
\title{Fit one GAMLSS}
\usage{
stabsel_fit(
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
\item{columns}{Use only these columns, in the file's order; \verb{*} matches any text.}
\item{exclude}{Leave these columns out.}
\item{categorical}{Read these columns, or \verb{all}, as categories.}
\item{max_categories}{Read numeric columns with at most this many distinct values as categories.}
\item{missing}{More codes for a missing cell, such as \verb{n.d.} or \verb{-99}; \verb{none} stops the guessing of codes.}
\item{sheet}{A workbook's sheet, by name or by number from 1. The default is the first with any cells.}
\item{decimal}{The decimal mark, where the numbers do not show it. \verb{"point"}: \verb{1,234.5} \verb{"comma"}: \verb{1.234,5}}
\item{encoding}{The file's encoding, such as \verb{windows-1250} or \verb{macintosh}, where it cannot be told.}
\item{transpose}{The file has a row for each variable, as a table of gene expression does. Give \verb{TRUE} or \verb{FALSE}.}
\item{seed}{The source of all randomness. By default 1.}
\item{threads}{The number of threads, which never changes the result. By default it is the option \verb{stabsel.threads}, or else one for each core.}
\item{progress}{Whether to show a progress bar, as an interactive session does. A function is called with a stage, the units done and their total instead.}
\item{quiet}{Show no progress bar, and no notes on the data.}
}
% End of the generated part.
\description{
Gives the response a distribution with up to four parameters, each with its own formula.
Families and formulas are those of the package gamlss, with random terms as in lme4 and censored
responses as in survival.
}
\value{
A \link[=stabsel_result]{result} with the tables \code{coefficients}, \code{tests},
\code{effects} and \code{centiles}. With random terms it also has \code{variances} and \code{levels}.
}
\seealso{
\link{stabsel_model}, \link{stabsel_data}
}
\examples{
m <- stabsel_fit(dist ~ pb(speed), data = cars, family = "GA", sigma = ~speed)
summary(m)
AIC(m, update(m, sigma = ~1))
}
