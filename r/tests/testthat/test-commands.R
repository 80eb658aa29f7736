# A file cannot state an order of levels, so these have text. They also have holes and a logical.
table <- transform(flats, g = as.character(g), high = noise > 0, x = replace(x, 3:4, NA))
file <- csv_of(table)

test_that("each command for graphs gives the command line's result", {
  graphs <- csv_of(dag$data)
  expect_identical(
    json(stabsel_learn(dag$data, "pc", set = list(alpha = 0.02), seed = 1)),
    command_line("learn", graphs, "--learner", "pc", "--set", "alpha=0.02")
  )
  expect_identical(
    json(quietly(stabsel_stars(as.matrix(dag$data), grid = list(penalty = c(1, 4)), seed = 7))),
    command_line("stars", graphs, "--grid", "penalty=1,4", "--seed", "7")
  )
  expect_identical(
    json(quietly(stabsel_edges(table, subsamples = 10, exclude = "noise", seed = 1))),
    command_line("edges", file, "--subsamples", "10", "--exclude", "noise")
  )
})

test_that("each command for models gives the command line's result", {
  expect_identical(
    json(quietly(stabsel_fit(y ~ pb(x) + g + high, table, "GA", sigma = ~z))),
    command_line("fit", file, "--family", "GA", "--mu", "y ~ pb(x) + g + high", "--sigma", "~ z")
  )
  expect_identical(
    json(quietly(stabsel_select(y ~ 1, table, "GA", mu_scope = ~., sigma_scope = ~z, seed = 1))),
    command_line(
      "select", file, "--family", "GA", "--mu", "y ~ 1", "--mu-scope", "~ .", "--sigma-scope", "~ z"
    )
  )
  few <- c("--response", "y", "--subsamples", "6")
  grid <- seq(0.1, 0.3, by = 0.1)
  expect_identical(
    json(quietly(stabsel_boost(table, response = "y", subsamples = 6, c0_grid = grid, seed = 1))),
    command_line("boost", file, few, "--c0-grid", "0.1,0.2,0.3")
  )
  tried <- list(family = c("NO", "GA"))
  expect_identical(
    json(quietly(stabsel_tune(table, response = "y", subsamples = 6, try = tried, seed = 1))),
    command_line("tune", file, few, "--try", "family=NO,GA")
  )
})

test_that("predictions, reports and reruns are the command line's", {
  model <- quietly(stabsel_fit(y ~ x + g, table, "GA"))
  saved <- stabsel_report(model, tempfile(fileext = ".json"))
  expected <- command_line("predict", saved, file, "--centiles", "5,95", format = "csv")
  classes <- c(extrapolated = "logical", g = "factor")
  expect_equal(
    quietly(stabsel_predict(saved, table, centiles = c(5, 95))),
    utils::read.csv(text = expected, na.strings = "", colClasses = classes)
  )
  page <- command_line("report", saved, format = "html")
  expect_identical(stabsel_report(model, format = "html"), page)
  expect_identical(json(quietly(stabsel_rerun(model, table))), command_line("rerun", saved, file))
})

test_that("simulations and comparisons are the command line's", {
  drawn <- command_line("simulate", "dag", "--variables", "6", "--rows", "300", format = "csv")
  expect_equal(dag$data, utils::read.csv(text = drawn))
  saved <- lapply(c("pc", "boss"), function(learner) {
    stabsel_report(stabsel_learn(dag$data[1:40, ], learner), tempfile(fileext = ".json"))
  })
  expect_output(
    print(stabsel_compare(saved[[1]], stabsel_load(saved[[2]]))),
    trimws(command_line("compare", saved[[1]], saved[[2]], format = "text")),
    fixed = TRUE
  )
  expect_gt(stabsel_compare(stabsel_learn(dag$data), dag)$adjacencies$f1, 0.7)
})

test_that("shards merge into the whole run, also from files", {
  shards <- lapply(c("1/2", "2/2"), function(part) stabsel_stars(dag$data, shard = part))
  shards[[2]] <- stabsel_report(shards[[2]], tempfile())
  expect_identical(json(stabsel_merge(dag$data, shards)), json(stabsel_stars(dag$data, seed = 1)))
  expect_error(stabsel_merge(dag$data, shards[1]), class = "stabsel_error")
})

test_that("the package has the version of the Rust code", {
  version <- stabsel_learn(dag$data)$version
  expect_identical(format(packageVersion("stabsel")), sub("-.*", "", version))
})

test_that("a run follows set.seed, and a fit leaves the generator alone", {
  seeded <- function(seed) {
    set.seed(seed)
    stabsel_edges(dag$data, subsamples = 4)
  }
  expect_identical(seeded(1), seeded(1))
  expect_false(seeded(1)$settings$seed == seeded(2)$settings$seed)
  before <- .Random.seed
  stabsel_fit(y ~ x, flats, "GA", sigma = ~z)
  expect_identical(.Random.seed, before)
})

test_that("errors, warnings and notes are conditions", {
  expect_error(stabsel_stars(dag$data, "bos"), "boss", class = "stabsel_usage_error")
  expect_error(stabsel_stars(dag$data, fraction = NA), "`fraction`", class = "stabsel_usage_error")
  expect_error(stabsel_stars(dag$data, threads = 0), "`threads`", class = "stabsel_usage_error")
  expect_error(stabsel_stars(1:3), "class integer", class = "stabsel_data_error")
  expect_error(stabsel_fit(noise ~ x, flats, "GA"), class = "stabsel_data_error")
  expect_warning(stabsel_fit(y ~ x + g, table, "GA", sigma = ~z), class = "stabsel_warning")
  numbered <- cbind(id = 1:300, dag$data)
  expect_message(stabsel_learn(numbered), "`id`", class = "stabsel_note")
  expect_no_message(stabsel_learn(numbered, quiet = TRUE))
  unstable <- expect_error(
    stabsel_stars(dag$data, grid = list(penalty = c(0.01, 0.02)), rule = "cutoff", cutoff = 1e-6),
    class = "stabsel_unstable_error"
  )
  expect_s3_class(unstable$path, "data.frame")
})
