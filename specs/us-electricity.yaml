# Monthly, quarterly and annual data with a policy corpus: the monthly study's design on public US figures.
title: US electricity generation to 2020
description: An outlook as it could have been made in late 2009, when the GDP series that ships with it ends.

datasets:
  monthly:
    path: ../warehouse/us-electricity/monthly.csv
    frequency: monthly
    time: month
    actual_until: 2009-09   # remove this line and `joulecast score` shows how the outlook fared
    variables:
      generation: {column: generation_twh, unit: TWh, aggregate: sum}
      employment: {column: employment_thousands, unit: thousands, aggregate: mean}
  accounts:
    path: ../warehouse/us-electricity/quarterly.csv
    frequency: quarterly
    time: quarter
    release_lag: 1 month
    variables:
      gdp: {column: real_gdp_billion_2005_usd, unit: billion 2005 US$, aggregate: mean, prices: real}
  census:
    path: ../warehouse/us-electricity/annual.csv
    frequency: annual
    time: year
    actual_until: 2008
    variables:
      population: {column: population_thousands, unit: thousands, aggregate: mean}

policies:
  policy:   # real acts and dates; the texts are descriptions written for this project
    path: ../warehouse/us-energy-acts/acts.jsonl
    where: date < '2009-10'
    scheme: energy
    half_life: 10 years

target: generation
drivers: [employment, gdp, population, policy]

models:
  auto: {kind: auto}
  lstm: {kind: lstm, lookback: 24, decompose: stl}
  ets: {kind: ets}
  seasonal_naive: {kind: seasonal_naive}

backtest:
  origins: {first: 2003-09, last: 2008-09, every: 12}
  horizon: 12
  refit_every: never

forecast: {until: 2020-12, model: auto}

scenario_libraries: [scenarios/us-economy.yaml]

scenarios:
  electric_cars:
    extends: reference
    description: An invented uptake of electric cars, to show an adjustment.
    adjustments:
      electric_cars:
        s_curve: {start: 2011, midpoint: 2019, ceiling: 200, years: 10}
        per: year
        reason: Illustrative. History holds no such load.
