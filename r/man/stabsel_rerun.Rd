\name{stabsel_rerun}
\alias{stabsel_rerun}
\alias{stabsel_merge}
\title{Repeat a run, or join its shards}
\description{
\code{stabsel_rerun} runs the settings of a result again, and warns if the data are not the same.
\code{stabsel_merge} joins all the shards of a run into the result of the whole run.
}
\usage{
stabsel_rerun(result, data, seed = NULL, threads = NULL, progress = NULL, quiet = FALSE)

stabsel_merge(data, shards, learner = NULL, set = NULL, grid = NULL, threads = NULL,
  progress = NULL, quiet = FALSE)
}
\arguments{
\item{result}{A result, or the path of its file.}
\item{data}{The data of the run.}
\item{seed}{Another seed than the result's.}
\item{shards}{A list of shards, or the paths of their files.}
\item{learner, set, grid}{As in the shards' calls, if their learner was a function.}
\item{threads, progress, quiet}{As in \code{\link{stabsel_stars}}.}
}
\value{
A \link[=stabsel_result]{result}.
}
\examples{
shards <- lapply(c("1/2", "2/2"), function(part) stabsel_edges(swiss, shard = part))
g <- stabsel_merge(swiss, shards)
identical(stabsel_rerun(g, swiss)$edges, g$edges)
}
