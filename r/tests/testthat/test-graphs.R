correlated <- function(data, bound) abs(cor(data)) > bound

test_that("StARS tunes bnlearn's hc", {
  skip_if_not_installed("bnlearn")
  tuned <- quietly(stabsel_stars(
    dag$data,
    learner = bnlearn::hc, set = list(score = "aic-g"), grid = list(k = c(0.1, 4, 400)),
    subsamples = 8, seed = 1
  )) |> suppressWarnings()
  expect_identical(tuned$settings$learner, "bnlearn::hc")
  expect_equal(tuned$selected$k, 4)
  peer <- suppressWarnings(bnlearn::hc(dag$data, score = "aic-g", k = 4))
  expect_equal(as.matrix(tuned), bnlearn::amat(peer))
})

test_that("a function gets the factors, and the very values", {
  given <- list(depth = 2L, test = quote(fisher), prior = diag(2), stable = TRUE)
  spy <- function(data, ...) {
    expect_equal(data, flats)
    expect_identical(list(...)[names(given)], given)
    data.frame(from = c("g", "x", "z"), to = c("y", "z", "x"))
  }
  edges <- quietly(stabsel_learn(flats, spy, set = given))$edges
  expect_setequal(paste(edges$from, edges$kind, edges$to), c("g --> y", "x --- z"))

  switched <- function(data, dense) correlated(data, if (dense) 0.1 else 0.5)
  tuned <- quietly(stabsel_stars(dag$data, switched, grid = list(dense = c(TRUE, FALSE))))
  expect_identical(tuned$path$dense, c("FALSE", "TRUE"))
})

test_that("a matrix is read by its names", {
  arrow <- function(data) {
    names <- rev(names(data))
    replace(matrix(0, 6, 6, dimnames = list(names, names)), cbind("X1", "X2"), 1)
  }
  expect_identical(unlist(stabsel_learn(dag$data, arrow)$edges[1:2]), c(from = "X1", to = "X2"))
  expect_error(stabsel_learn(dag$data, function(data) diag(2)), "6 columns")
})

test_that("an error ends the run, unless it fails one fit", {
  expect_error(stabsel_edges(dag$data, function(data) stop("no such thing")), "no such thing")
  calls <- list2env(list(count = 0))
  fragile <- function(data) {
    calls$count <- calls$count + 1
    if (calls$count == 1) stop(errorCondition("it diverged", class = "stabsel_fit_error"))
    correlated(data, 0.3)
  }
  result <- quietly(stabsel_edges(dag$data, fragile, subsamples = 20))
  expect_match(result$warnings, "it diverged", all = FALSE)
})

test_that("a function's shards merge", {
  grid <- list(bound = "0.2:0.6:0.2")
  stars <- function(...) quietly(stabsel_stars(dag$data, correlated, grid = grid, seed = 1, ...))
  shards <- list(stars(shard = "1/2"), stars(shard = "2/2"))
  merged <- quietly(stabsel_merge(dag$data, shards, correlated, grid = grid))
  expect_identical(json(merged), json(stars()))
})

test_that("a graph without edges has tables like any other", {
  empty <- quietly(stabsel_edges(flats[1:3], set = list(penalty = 50), subsamples = 4, seed = 1))
  expect_identical(nrow(subset(empty$edges, stable & frequency > 0.5 & kind == "-->")), 0L)
  expect_equal(as.matrix(empty, "frequency"), matrix(0, 3, 3), ignore_attr = TRUE)
})

test_that("a graph goes to igraph, with all its nodes", {
  skip_if_not_installed("igraph")
  for (learner in c("boss", "glasso")) {
    result <- quietly(stabsel_stars(flats[-4], learner, seed = 1))
    graph <- igraph::as.igraph(result)
    expect_identical(igraph::is_directed(graph), learner == "boss")
    expect_equal(igraph::as_adjacency_matrix(graph, sparse = FALSE), as.matrix(result))
    expect_equal(max(as.matrix(result, "frequency")), max(igraph::E(graph)$frequency))
  }
})
