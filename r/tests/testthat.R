library(testthat)
library(stabsel)

test_check("stabsel")
