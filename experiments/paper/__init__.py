"""The figures that test the paper's claims, and the measures that they and the verdicts share."""
