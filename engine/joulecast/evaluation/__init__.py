"""Backtests, scores, intervals and reconciliation."""
