# Times one R peer: classes.R PEER JOB_JSON. Prints JSON. Reading the file is not timed.
arguments <- commandArgs(trailingOnly = TRUE)
peer <- arguments[1]
job <- jsonlite::fromJSON(arguments[2])
data <- read.csv(job$file)
suppressPackageStartupMessages(library(peer, character.only = TRUE))
set.seed(1)

fit_poLCA <- function() {
  formula <- as.formula(paste0("cbind(", paste(job$items, collapse = ","), ") ~ 1"))
  poLCA(formula, data, job$k, nrep = job$starts, na.rm = FALSE, calc.se = FALSE, verbose = FALSE)$llik
}

# flexmix's own categorical driver runs a neural network in every M-step. This closed form is
# much faster, and so fairer to it.
item_driver <- function(item) {
  driver <- new("FLXMC", weighted = TRUE, formula = as.formula(paste(item, "~ .")), name = item)
  driver@fit <- function(x, y, w, ...) {
    shares <- as.vector(rowsum(w, y[, 1])) / sum(w)
    new("FLXcomponent",
      parameters = list(shares = shares), df = length(shares) - 1,
      logLik = function(x, y) log(shares)[y[, 1]], predict = function(x) shares
    )
  }
  driver
}

fit_flexmix <- function() {
  data$words <- as.matrix(data[job$counts])
  drivers <- c(lapply(job$items, item_driver), FLXMCmvpois(words ~ .))
  fit <- stepFlexmix(~1,
    data = data, k = job$k, nrep = job$starts, model = drivers,
    control = list(minprior = 0), verbose = FALSE
  )
  fit@logLik
}

seconds <- system.time(log_lik <- get(paste0("fit_", peer))())[["elapsed"]]
result <- list(seconds = seconds, logLik = log_lik, version = as.character(packageVersion(peer)))
cat(jsonlite::toJSON(result, auto_unbox = TRUE, digits = NA), "\n")
