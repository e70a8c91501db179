"""Forecasting models and what they share."""
