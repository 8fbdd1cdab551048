"""The independent check of a procedure: a second solver, and worked examples."""
