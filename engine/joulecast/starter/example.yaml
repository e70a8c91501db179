# An example to run and then make your own: joulecast run spec.yaml --open
# The regions and every figure are SIMULATED. For your own data: joulecast init FILE...
title: Electricity sales in three simulated regions
description: An example on simulated data, which describes no real place.

datasets:
  monthly:
    path: data/simulated_monthly.csv
    frequency: monthly
    time: month
    entity: region
    variables:   # `aggregate` says how months roll up to a year
      sales: {column: sales_gwh, unit: GWh, aggregate: sum}
      temperature: {column: temperature_c, unit: celsius, aggregate: mean}
  economy:
    path: data/simulated_annual.csv
    frequency: annual
    time: year
    entity: region
    release_lag: 3 months   # backtests see each year's figure only once it is published
    variables:
      gdp: {column: gdp_index, aggregate: mean, prices: real}

target: sales
drivers: [gdp]
weather: {temperature: temperature}
hierarchy: {total: All regions}

backtest:
  origins: [2021-12, 2022-12, 2023-12]
  horizon: 12

forecast: {until: 2029-12}

scenarios:
  reference:
    drivers:
      gdp: {growth: 2.5%}
  slow_growth:
    extends: reference
    drivers:
      gdp: {growth: 0.5%}
  hot_year:
    extends: reference
    weather: {one_in: 10, extreme: hot}
