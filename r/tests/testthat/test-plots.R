results <- quietly(list(
  stars = stabsel_stars(dag$data, "fci", seed = 1),
  empty = stabsel_learn(flats[1:3], set = list(penalty = 50)),
  fit = stabsel_fit(y ~ pb(x, by = g) + z, flats, "GA", sigma = ~g),
  boost = stabsel_boost(flats, response = "y", c0_grid = c(0.3, 0.9), subsamples = 6, seed = 1)
))
types <- list(
  stars = c("graph", "path"), empty = "graph", fit = c("effects", "worm"),
  boost = c("terms", "curves")
)

test_that("each plot draws, and leaves the device's settings", {
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  before <- graphics::par(c("mfrow", "mar"))
  for (name in names(types)) {
    lapply(types[[name]], function(type) expect_silent(plot(results[[name]], type)))
  }
  expect_identical(graphics::par(c("mfrow", "mar")), before)
  expect_error(plot(results$fit, "graph"), "effects, worm", class = "stabsel_usage_error")
})

test_that("each is also a ggplot, with names on its axes", {
  skip_if_not_installed("ggplot2")
  built <- function(name, type) ggplot2::ggplot_build(ggplot2::autoplot(results[[name]], type))
  for (name in names(types)) {
    lapply(types[[name]], function(type) expect_silent(built(name, type)))
  }
  labels <- built("boost", "terms")$layout$panel_params[[1]]$y$get_labels()
  expect_setequal(labels, c("x", "z", "noise", "g"))
})
