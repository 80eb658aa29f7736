# What a model says of each row.

# The table of `stabsel_predict`. Without `data`, it is for the model's own rows.
predictions <- function(given) {
  result <- as_result(given[["result"]])
  rows <- rows_for(result, given[["data"]])
  calibration <- if (!is.null(given[["calibrate"]])) rows_for(result, given[["calibrate"]])$frame
  reply <- attend(
    given, "predict",
    result = held(result, "json"),
    options = plain_options(without(given, c("result", "data", "calibrate", running))),
    tables = c(list(rows$frame), if (!is.null(calibration)) list(calibration))
  )
  table <- table_of(reply$table)
  if (!anyDuplicated(rows$names)) {
    row.names(table) <- rows$names
  }
  table
}

# The `frame` and the `names` of new rows, or of the model's own.
rows_for <- function(object, data) {
  if (!is.null(data)) {
    return(list(frame = following(held(object, "recipe"), data), names = row_names_of(data)))
  }
  frame <- held(object, "frame") %||% refuse("a result from a file holds no rows; give the data")
  list(frame = frame, names = held(object, "row_names"))
}

by_row <- function(values, names) stats::setNames(values, names %||% seq_along(values))

predict.stabsel_model <- function(object, newdata = NULL, what = "mu", type = "response",
                                  centiles = NULL, intervals = NULL, calibrate = NULL, ...) {
  refuse_dots(...)
  one_of(what, c(parameters_of(object), "mean", "all"))
  wants_table <- what == "all" || !is.null(centiles) || isTRUE(intervals)
  if (one_of(type, c("response", "link")) == "link") {
    if (wants_table || what == "mean" || !is.null(calibrate)) {
      refuse("`type = \"link\"` gives one parameter, without centiles, intervals or calibration")
    }
    rows <- rows_for(object, newdata)
    return(by_row(quantity(object, "predictors", tables = list(rows$frame))[[what]], rows$names))
  }
  given <- list(
    result = object, data = newdata,
    centiles = centiles, intervals = intervals, calibrate = calibrate
  )
  table <- predictions(given)
  if (wants_table) table else by_row(table[[what]], row_names_of(table))
}

# The fit has already warned of its incomplete rows.
fitted.stabsel_model <- function(object, what = "mu", ...) {
  refuse_dots(...)
  suppressWarnings(predict.stabsel_model(object, what = what), classes = "stabsel_warning")
}

residuals.stabsel_model <- function(object, type = "quantile", newdata = NULL, ...) {
  refuse_dots(...)
  rows <- rows_for(object, newdata)
  name <- paste0(one_of(type, c("quantile", "response")), "_residuals")
  by_row(quantity(object, name, tables = list(rows$frame)), rows$names)
}
