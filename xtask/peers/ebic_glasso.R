# Runs qgraph's EBICglasso on the polychoric correlations of each CSV file, and prints the
# adjacent pairs of each as JSON, with columns counted from 0.
#
# Usage: ebic_glasso.R DATA.csv...

pairs_of <- function(path) {
  items <- read.csv(path)
  correlations <- qgraph::cor_auto(items, forcePD = TRUE, verbose = FALSE)
  weights <- qgraph::EBICglasso(correlations, nrow(items), verbose = FALSE)
  unname(which(weights != 0 & upper.tri(weights), arr.ind = TRUE)) - 1
}

cat(jsonlite::toJSON(lapply(commandArgs(trailingOnly = TRUE), pairs_of)))
