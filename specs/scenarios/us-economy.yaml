description: Paths for the US economy.
source: Illustrative assumptions, not anyone's forecast.

scenarios:
  reference:
    description: A steady recovery from the recession.
    drivers:
      gdp: {growth: {2009: 1%, 2011: 2.4%}, uncertainty: {normal: 0.5%}}
      employment: {growth: {2009: -1%, 2011: 1.3%}}
      population: {growth: 0.8%}
  strong_recovery:
    extends: reference
    description: Output and jobs grow faster every year.
    drivers:
      gdp: {extra_growth: 1%}
      employment: {extra_growth: 0.5%}
  stagnation:
    extends: reference
    description: The recovery never takes hold.
    drivers:
      gdp: {growth: 1%}
      employment: {growth: 0.2%}
