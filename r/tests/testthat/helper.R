options(stabsel.threads = 2)

dag <- stabsel_simulate("dag", variables = 6, rows = 300, seed = 1)

# `y` depends on `x` and `g` in its mean, and on `z` in its spread.
flats <- local({
  set.seed(1)
  rows <- data.frame(x = runif(300), z = runif(300), noise = rnorm(300))
  rows$g <- factor(sample(c("b", "a", "c"), 300, TRUE), c("b", "a", "c"))
  shape <- exp(2 * (2 - 1.5 * rows$z))
  rows$y <- rgamma(300, shape, shape / exp(1 + rows$x + 0.4 * (rows$g == "c")))
  rows
})

json <- function(result) stabsel_report(result, format = "json")

quietly <- function(expr) suppressMessages(suppressWarnings(expr, classes = "stabsel_warning"))

fit <- function(...) quietly(stabsel_fit(...))

# A normal mean is least squares.
expect_like_lm <- function(formula, data, ...) {
  model <- fit(formula, data)
  peer <- lm(formula, data)
  testthat::expect_equal(unname(coef(model, "mu")), unname(coef(peer)), tolerance = 1e-6)
  testthat::expect_equal(quietly(predict(model, ...)), predict(peer, ...), tolerance = 1e-6)
  invisible(model)
}

# A file with the very cells of `data`.
csv_of <- function(data) {
  path <- tempfile(fileext = ".csv")
  is_double <- vapply(data, function(x) is.double(x) && is.numeric(x), NA)
  data[is_double] <- lapply(data[is_double], sprintf, fmt = "%.17g")
  utils::write.csv(data, path, row.names = FALSE)
  path
}

# What the program that `STABSEL` names writes.
command_line <- function(..., format = "json") {
  testthat::skip_if_not(nzchar(Sys.getenv("STABSEL")), "STABSEL names no program")
  out <- tempfile()
  arguments <- shQuote(c(..., "--format", format, "--out", out, "--quiet"))
  said <- system2(Sys.getenv("STABSEL"), arguments, stdout = TRUE, stderr = TRUE)
  testthat::expect(file.exists(out), paste(said, collapse = "\n"))
  text <- readChar(out, file.size(out), useBytes = TRUE)
  Encoding(text) <- "UTF-8"
  text
}
