# Times R's glmnet or grpreg in a loop, and prints the time and the stable terms as JSON.
#
# Usage: engines.R PEER ENGINE DATA.csv PENALTIES LAST_RATIO PRICE, as for engines.py

arguments <- commandArgs(trailingOnly = TRUE)
peer <- arguments[1]
suppressMessages(library(peer, character.only = TRUE))
whole <- read.csv(arguments[3])
penalties <- as.integer(arguments[4])
last_ratio <- as.numeric(arguments[5])
price <- as.numeric(arguments[6])

design <- model.matrix(y ~ ., whole)
groups <- attr(design, "assign")[-1]
x <- design[, -1]
y <- whole$y

path <- switch(peer,
  glmnet = function(x, y) glmnet(x, y, nlambda = penalties, lambda.min.ratio = last_ratio),
  grpreg = function(x, y) grpreg(x, y, groups, nlambda = penalties, lambda.min = last_ratio)
)

terms_of <- function(x, y) {
  slopes <- as.matrix(coef(path(x, y)))[-1, ]
  spread <- apply(y - x %*% slopes, 2, var)
  best <- which.min(length(y) * log(spread) + price * colSums(slopes != 0))
  sprintf("mu %s", names(whole)[-1][unique(groups[slopes[, best] != 0])])
}

# This many subsamples are timed, and the time is scaled up to a whole run's.
timed <- 20
set.seed(1)
subsamples <- replicate(timed, sample(length(y), 0.7 * length(y)), simplify = FALSE)
seconds <- Inf
for (attempt in 1:3) {
  start <- Sys.time()
  votes <- lapply(subsamples, function(rows) terms_of(x[rows, ], y[rows]))
  seconds <- min(seconds, as.numeric(Sys.time() - start, units = "secs") * 100 / timed)
}
counts <- table(unlist(votes))
result <- list(
  peer = paste("R", peer, packageVersion(peer)),
  seconds = seconds,
  terms = I(as.character(names(counts)[counts >= 0.6 * timed]))
)
cat(jsonlite::toJSON(result, auto_unbox = TRUE, digits = NA), "\n")
