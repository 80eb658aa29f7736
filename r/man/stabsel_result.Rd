\name{stabsel_result}
\alias{stabsel_result}
\alias{plot.stabsel_result}
\alias{summary.stabsel_result}
\alias{stabsel_report}
\alias{stabsel_load}
\title{Results}
\description{
A result acts as a list of its tables, which are data frames, and of the other fields of its file, such
as \code{settings} and \code{warnings}. \code{names} lists them, and \code{as.data.frame} gives the main
table. It survives \code{\link{saveRDS}}.

\code{print} gives the answer, and \code{summary} adds the call, the notes and the warnings.
\code{stabsel_report} writes a result in any format, and \code{stabsel_load} reads the JSON of a result or
a shard, also from the command line or Python.
}
\usage{
\method{plot}{stabsel_result}(x, type = NULL, top = 20, ...)

stabsel_report(result, file = NULL, format = NULL, table = NULL)

stabsel_load(file)
}
\arguments{
\item{x}{A result.}
\item{type}{\code{"graph"}, the \code{"path"} of StARS, a selection's \code{"terms"}, their \code{"curves"}
along c0, a model's partial \code{"effects"}, or the \code{"worm"} plot of its residuals. The default is the
first of these that the result has.}
\item{top}{The most terms to show for each parameter. At most 8 curves are shown.}
\item{...}{Passed to \code{\link{title}}.}
\item{result}{A result, the path of its file, or a shard.}
\item{file}{A path.}
\item{format}{\code{"html"}, \code{"json"}, \code{"text"}, \code{"csv"}, \code{"tetrad"}, \code{"dot"},
\code{"graphml"} or \code{"dagitty"}. The default is that of the file's extension, or else text.}
\item{table}{The table that a CSV file holds. The default is the main one.}
}
\section{Methods for other packages}{
\code{ggplot2::autoplot} takes the arguments of \code{plot}. \code{generics::tidy(x, table)} gives a table
as a tibble with broom's names for its columns, and \code{glance} one row of figures. \code{augment(x, data,
newdata)} adds a model's \code{.fitted} mu, its quantile residual \code{.resid} and its predictions to the rows.
}
\value{
Without a file, \code{stabsel_report} returns the text.
}
\seealso{
\link{stabsel_model}, \link{stabsel_graph}
}
\examples{
m <- stabsel_fit(dist ~ speed, data = cars, family = "GA")
names(m)
m$tests
plot(m, "worm")
stabsel_report(m, tempfile(fileext = ".html"))
}
