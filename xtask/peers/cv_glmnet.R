# Prints, as JSON, each row's prediction by cv.glmnet from the rows of the other folds.
#
# Usage: cv_glmnet.R DATA.csv RESPONSE, where the column `fold` numbers the folds

suppressMessages(library(glmnet))
arguments <- commandArgs(trailingOnly = TRUE)
whole <- read.csv(arguments[1], check.names = FALSE)
y <- whole[[arguments[2]]]
x <- model.matrix(~., whole[setdiff(names(whole), c(arguments[2], "fold"))])[, -1]
family <- if (all(y %in% 0:1)) "binomial" else "gaussian"

set.seed(1)
predicted <- numeric(length(y))
for (fold in unique(whole$fold)) {
  out <- whole$fold == fold
  model <- cv.glmnet(x[!out, ], y[!out], family = family)
  predicted[out] <- predict(model, x[out, ], s = "lambda.min", type = "response")
}
cat(jsonlite::toJSON(predicted, digits = NA), "\n")
