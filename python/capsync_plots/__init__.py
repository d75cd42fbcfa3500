"""Figures from capsync's result files. This package reads results and simulates nothing."""
