% Written by `cargo xtask generate` from the options' declarations.
\name{stabsel_predict}
\alias{stabsel_predict}
\title{Give parameters, means and centiles for new rows}
\usage{
stabsel_predict(
  result,
  data,
  centiles = NULL,
  intervals = NULL,
  calibrate = NULL,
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
\item{result}{A result that holds a model, or the path of its file.}
\item{data}{A data frame, a matrix, a list of columns, or the path of a file.}
\item{centiles}{The centiles to give, in percent.}
\item{intervals}{Also give 95\% intervals for each parameter and centile. Give \verb{TRUE} or \verb{FALSE}.}
\item{calibrate}{Rows with a response, from which to estimate the random effects of levels that the model has not seen. Without them, such a level is predicted at the population's value. Give a data frame or a path.}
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
Applies a model to new rows. The method \code{\link[=stabsel_model]{predict}} gives one column of this table.
}
\value{
A data frame with a row for each row of \code{data}: the parameters, the mean, the centiles, the
\code{z_score} if the response is there, \code{extrapolated}, and the columns that the model read.
}
\seealso{
\link{stabsel_model}, \link{stabsel_data}
}
\examples{
m <- stabsel_fit(dist ~ speed, data = cars, family = "GA")
stabsel_predict(m, data.frame(speed = c(10, 20)), centiles = c(5, 50, 95))
}
