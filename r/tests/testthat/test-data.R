test_that("factors keep their order, and lose their unused levels", {
  expect_named(coef(expect_like_lm(y ~ g, flats), "mu"), c("(Intercept)", "ga", "gc"))
  model <- expect_like_lm(y ~ g, flats[flats$g != "b", ], data.frame(g = c("c", "a")))
  expect_named(coef(model, "mu"), c("(Intercept)", "gc"))
  expect_like_lm(y ~ k, transform(flats, k = factor(round(3 * x), 3:0)), data.frame(k = factor(1)))
})

test_that("tibbles, lists, matrices, pipes and text give the same model", {
  skip_if_not_installed("tibble")
  numbers <- flats[c("x", "y")]
  expected <- json(fit(y ~ x, numbers))
  expect_identical(json(fit(y ~ x, tibble::as_tibble(numbers))), expected)
  expect_identical(json(fit(y ~ x, as.list(numbers))), expected)
  expect_identical(json(fit("y ~ x", as.matrix(numbers))), expected)
  expect_identical(json(fit(data = csv_of(numbers), mu = y ~ x)), expected)
  piped <- quietly(numbers |> stabsel_fit(y ~ x))
  expect_identical(json(quietly(update(piped, . ~ .))), expected)
  expect_identical(stabsel_learn(unname(as.matrix(dag$data)))$graph$nodes, names(dag$data))
})

test_that("odd names and columns work", {
  odd <- stats::setNames(flats, c("floor space", "gr\u00f6\u00dfe", "NA", "1`st", "if"))
  odd$scaled <- scale(flats$x^2)
  odd$list <- as.list(flats$x)
  odd$count <- as.integer(10 * flats$z)
  formula <- reformulate(c("`floor space`", "`1\\`st`", "`NA`", "scaled", "count"), "`if`")
  model <- expect_like_lm(formula, odd, odd[5:9, ])
  expect_identical(all.vars(formula(model)), all.vars(formula))
  expect_error(fit(`if` ~ list, odd), "`list`", class = "stabsel_data_error")
  expect_identical(quietly(stabsel_learn(odd[1:5]))$graph$nodes, names(odd)[1:5])
})

test_that("dates are numbers in a formula, and are left out elsewhere", {
  dated <- transform(flats, day = as.Date("2020-01-01") + round(900 * x))
  expect_like_lm(y ~ day + months(day), dated, dated[1:5, ])
  expect_like_lm(y ~ I(day > as.Date("2021-01-01")), dated, dated[1:5, ])
  expect_false("day" %in% quietly(stabsel_learn(dated))$graph$nodes)
})

test_that("formulas reach the calling environment", {
  degree <- 2
  knots <- c(1 / 3, 0.7)
  squash <- function(x, by) x / (1 + by)
  new <- data.frame(x = c(0.2, 0.5), z = 0.3, outside = 1:2, noise = 0, g = "a")
  outside <- rev(flats$noise)
  expect_like_lm(y ~ poly(x, degree) + splines::ns(z, knots = knots), flats, new)
  expect_like_lm(y ~ . + exp(outside), flats, new)
  expect_like_lm(flats$y ~ flats[["x"]], NULL)
  model <- expect_like_lm(y ~ squash(x, z) + log(squash(z, 2)), flats, new)
  expect_equal(formula(model), y ~ squash(x, z) + log(squash(z, 2)))
  expect_identical(json(quietly(stabsel_rerun(model, flats))), json(model))
  expect_error(predict(fit(y ~ outside, flats), flats), "outside", class = "stabsel_error")
  expect_error(fit(y ~ x, flats[-1, ], sigma = ~outside), "300 values for 299 rows")
})

test_that("a matrix in a formula stands for its columns", {
  both <- as.matrix(flats[c("x", "z")])
  model <- expect_like_lm(y ~ both + g, flats, list(both = both[1:2, ], g = c("a", "c")))
  expect_identical(names(coef(model))[2:3], c("bothx", "bothz"))
  held <- data.frame(y = flats$y, both1 = flats$noise, both = I(unname(both)))
  expect_like_lm(y ~ both + both1, held, held[3:4, ])
  expect_error(fit(y ~ log(both), flats), "`both`", class = "stabsel_usage_error")

  held$counts <- cbind(round(held$y), 3)
  expect_equal(
    unname(coef(fit(counts ~ ., held[c("counts", "both1")], binomial))),
    unname(coef(glm(counts ~ both1, binomial, held))),
    tolerance = 1e-5
  )
  skip_if_not_installed("survival")
  stored <- survival::Surv(flats$y, flats$noise > 0)
  written <- fit(Surv(y, noise > 0) ~ x, flats, "WEI")
  expect_equal(coef(fit(stored ~ x, flats, "WEI")), coef(written))
})

test_that("a formula may have very many terms", {
  degree <- 2
  long <- reformulate(c("poly(x, degree)", rep(c("z", "g"), 1000)), "y")
  expect_identical(coef(fit(long, flats)), coef(fit(y ~ poly(x, 2) + z + g, flats)))
})

test_that("what neither language knows gets Rust's advice", {
  expect_error(fit(y ~ noize, flats), "noise", class = "stabsel_usage_error")
  expect_error(fit(y ~ sqr(x), flats), "sqrt", class = "stabsel_usage_error")
  expect_error(fit(y ~ s(x), flats), "pb", class = "stabsel_usage_error")
})

test_that("weights are a name, a column, an expression or a vector", {
  weighted <- transform(flats, w = 1 + z)
  expected <- coef(lm(y ~ x, weighted, weights = w))
  name <- "w"
  expect_equal(coef(fit(y ~ x, weighted, weights = name), "mu"), expected, tolerance = 1e-6)
  expect_equal(coef(fit(y ~ x, weighted, weights = w), "mu"), expected, tolerance = 1e-6)
  expect_equal(coef(fit(y ~ x, flats, weights = 1 + z), "mu"), expected, tolerance = 1e-6)
  only <- flats[c("x", "y")]
  expect_equal(coef(fit(y ~ ., only, weights = weighted$w), "mu"), expected, tolerance = 1e-6)
  expect_error(fit(y ~ x, flats, weights = 1:3), "`weights`", class = "stabsel_usage_error")
})

test_that("a family brings its links", {
  skip_if_not_installed("gamlss.dist")
  links <- function(family, ...) unlist(fit(y ~ x, flats, family, ...)$model$links)
  expect_identical(links(gamlss.dist::GA(mu.link = "identity")), c(mu = "identity", sigma = "log"))
  expect_identical(links(gamlss.dist::GA, link = c(mu = "inverse")), links(Gamma))
  expect_error(links(quasipoisson()), "gaussian", class = "stabsel_usage_error")
  expect_identical(fit(y ~ x, flats, truncate = c(0.1, Inf))$settings$truncate, "0.1:")
})
