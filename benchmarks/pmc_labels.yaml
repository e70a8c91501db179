# Model-labelled: the secondary variables that a language model judged the first 250 words of each
# randomly drawn document to have, by meaning, before it saw the scorer's output. The same model wrote
# the keywords, so this is not an independent test. X5 and X9, which come from metadata, are left out.
china_energy.jsonl:
  reform-28: proposal guide economy environment technology provinces autonomous_regions ministries state_grid environmental_protection electric_reform energy_conservation well_founded clear_objectives
  reform-1: proposal guide economy electric_reform well_founded clear_objectives
  reform-48: guide proposal economy technology electric_reform well_founded clear_objectives scientific_solution
  mee-138: proposal guide long_term environment provinces autonomous_regions environmental_protection well_founded clear_objectives reasonable_planning
  govcn-45: proposal support guide short_term economy ministries provinces autonomous_regions clear_objectives scientific_solution reasonable_planning
  law-6f59762195: supervise guide long_term laws_and_regulations economy society environment technology environmental_protection energy_conservation well_founded clear_objectives reasonable_planning
  law-ae0e19ccae: supervise laws_and_regulations economy society environment environmental_protection energy_conservation well_founded clear_objectives reasonable_planning
  govcn-55: laws_and_regulations economy well_founded
  reform-40: supervise economy provinces autonomous_regions state_grid energy_prices electric_reform well_founded clear_objectives
  reform-80: proposal economy provinces autonomous_regions ministries state_grid electric_reform well_founded clear_objectives
  govcn-92: proposal supervise medium_term laws_and_regulations economy society ministries provinces autonomous_regions energy_prices electric_safety electric_reform well_founded
  reform-69: support government_subsidies special_fund laws_and_regulations economy technology ministries energy_prices well_founded clear_objectives reasonable_planning
  law-ca6d9831ed: supervise support laws_and_regulations environment science technology environmental_protection energy_conservation well_founded clear_objectives reasonable_planning
  govcn-46: proposal support society environment ministries provinces autonomous_regions environmental_protection energy_conservation well_founded clear_objectives
world_energy_laws.jsonl.gz:
  cclw-10678: laws_and_regulations government_subsidies economy environment businesses environmental_protection
  cclw-10533: support society technology households energy_investment clear_objectives reasonable_planning
  cclw-8924: supervise support laws_and_regulations government_agencies utilities energy_prices market_reform clear_objectives
  cclw-4120: support supervise special_fund laws_and_regulations society energy_investment
  cclw-1671: proposal guide long_term energy_conservation well_founded clear_objectives reasonable_planning
  cclw-1716: proposal guide supervise laws_and_regulations economy society environment technology households environmental_protection energy_conservation well_founded scientific_solution
  cclw-10123: guide support economy environment technology energy_investment environmental_protection market_reform energy_conservation clear_objectives reasonable_planning
  cclw-10636: laws_and_regulations government_subsidies economy society households energy_prices market_reform clear_objectives
  cclw-4278: support laws_and_regulations economy government_agencies
us_state_ev_laws.jsonl:
  afdc-13457: proposal support supervise medium_term government_subsidies laws_and_regulations economy businesses government_agencies clear_objectives scientific_solution reasonable_planning
  afdc-12647: predicting long_term laws_and_regulations environment technology energy_investment scientific_solution
  afdc-6578: support government_subsidies special_fund society technology government_agencies businesses households energy_investment
  afdc-11552: support government_subsidies environment science technology government_agencies businesses environmental_protection energy_conservation
  afdc-12738: proposal supervise economy environment government_agencies businesses environmental_protection scientific_solution
  afdc-12733: support government_subsidies special_fund environment technology government_agencies energy_investment environmental_protection energy_conservation scientific_solution
  afdc-12622: laws_and_regulations technology households energy_investment
