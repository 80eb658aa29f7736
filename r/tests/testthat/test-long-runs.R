test_that("progress reaches a function", {
  seen <- new.env()
  stabsel_edges(dag$data, subsamples = 10, progress = function(...) seen$last <- list(...))
  expect_equal(seen$last, list("main", 10, 10))
})

test_that("an interrupt stops a run, which then resumes from its checkpoint", {
  data <- stabsel_simulate("dag", variables = 30, rows = 300, seed = 1)$data
  checkpoint <- tempfile()
  sent <- list2env(list(done = NULL))
  interrupt <- function(stage, done, total) {
    if (done > 0 && is.null(sent$done)) {
      sent$done <- done
      tools::pskill(Sys.getpid(), tools::SIGINT)
    }
  }
  edges <- function(progress) {
    stabsel_edges(data, subsamples = 10000, checkpoint = checkpoint, progress = progress)
  }
  expect_identical(tryCatch(edges(interrupt), interrupt = function(e) "stopped"), "stopped")
  reached <- function(stage, done, total) {
    if (done > 0) stop(errorCondition("", done = done, class = "reached"))
  }
  expect_s3_class(stabsel_load(checkpoint), "stabsel_shard")
  expect_gte(tryCatch(edges(reached), reached = function(e) e$done), sent$done)
})

test_that("forked workers run", {
  edges <- function(seed) json(stabsel_edges(dag$data, subsamples = 4, seed = seed))
  expected <- lapply(1:2, edges)
  expect_identical(parallel::mclapply(1:2, edges, mc.cores = 2), expected)
})
