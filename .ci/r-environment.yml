# R, and what the package in r/ suggests. The minor versions of R and lintr decide what is a warning.
channels:
  - conda-forge
dependencies:
  - r-base=4.5
  - r-lintr=3.3
  - r-bnlearn
  - r-gamlss
  - r-generics
  - r-ggplot2
  - r-igraph
  - r-knitr
  - r-lme4
  - r-remotes
  - r-rmarkdown
  - r-survival
  - r-testthat
  - r-tibble
