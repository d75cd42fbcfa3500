# Usage: Rscript desolve.R MODEL.so FLEET.csv PERIODS TOLERANCE PHASES
# It writes each job's final phase, as raw doubles, to the file PHASES.
given <- commandArgs(trailingOnly = TRUE)
dyn.load(given[1])
fleet <- read.csv(given[2])
# Adams with functional iteration needs no Jacobian, which would be dense.
solution <- deSolve::dede(
    c(fleet$phase, 0), c(0, as.numeric(given[3])), "derivatives", NULL,
    method = "lsode", mf = 10, maxord = 2, rtol = 0, atol = as.numeric(given[4]), maxsteps = 1e8, hmax = 0.05,
    dllname = "desolve", initfunc = NULL, rpar = 1 / fleet$period, control = list(mxhist = 6000))
writeBin(as.numeric(solution[2, 1 + seq_len(nrow(fleet))]), given[5])
