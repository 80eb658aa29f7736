# Times stabsel's own R package on one CSV file of numbers with six decimals. It prints the result,
# and then, for each line of input, the time of one call. Both are JSON.
#
# Usage: bindings.R DATA.csv COMMAND ARGUMENTS.json

arguments <- commandArgs(trailingOnly = TRUE)
data <- read.csv(arguments[1], colClasses = "numeric")
# R's reader may round a last digit otherwise than Rust's.
data[] <- lapply(data, function(x) round(x * 1e6) / 1e6)

command <- getExportedValue("stabsel", paste0("stabsel_", arguments[2]))
given <- c(data = quote(data), jsonlite::fromJSON(arguments[3]), seed = 1, threads = 1)
run <- function() suppressWarnings(do.call(command, c(given, quiet = TRUE)))

writeLines(gsub("\n", "", stabsel::stabsel_report(run(), format = "json"), fixed = TRUE))
input <- file("stdin", "r")
while (length(readLines(input, 1))) {
  start <- Sys.time()
  run()
  cat(sprintf('{"data frame": %.6f}\n', as.numeric(Sys.time() - start, units = "secs")))
}
