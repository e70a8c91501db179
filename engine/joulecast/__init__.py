"""Joulecast: declarative forecasting of energy demand."""
