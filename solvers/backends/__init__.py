"""The SAT and SMT solvers, behind one interface."""
