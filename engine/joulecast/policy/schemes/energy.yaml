# The monthly study's scheme, adapted to energy policy in English from any country.
# Copy this file, edit it and name it in `scheme:`. Keywords are literal text, with three signs:
#   *  the rest of a word     #  a number     ...  a few words within one clause
# They match whole words in any case, and a hyphen is the same as a space.
title: Energy policy in English

grades: {bad: 0, acceptable: 5, good: 7, perfect: 9}

negation:
  before: [
    "no", not, never, neither, nor, without, cannot, "doesn't", "don't", "won't", "isn't", ineligible, repeal*,
    abolish*, eliminat*, terminat*, rescind*, discontinu*, ends, ended, phase* out,
  ]
  after: [
    is repealed, are repealed, was repealed, were repealed, is abolished, are abolished, is terminated,
    are terminated, is not, are not, shall not be, will not be, may not be, is no longer, are no longer,
  ]
  disclaimer: [not apply, not cover, not address, not concern, not include, not affect, nothing in this]
  ignore: [
    not only, not limited to, not less than, no less than, not more than, no more than, not fewer than,
    not later than, no later than, not exceed*, not to exceed, no ... exceed*, no cost, no interest, not for profit,
    "no.", or not, without delay, without limitation, not be less than, shall not be less, is not less,
  ]

primaries:
  X1:
    name: Nature
    secondaries:
      predicting: [forecast*, projection*, projected, predict*, outlook, scenario*, is expected to, are expected to, anticipat*]
      proposal: [propos*, recommend*, pilot, pilots, explore, suggest*, calls for, call for]
      supervise: [
        supervis*, oversight, oversee*, monitor*, inspect*, audit, audits, audited, enforc*, compliance, verif*,
        annual report*, reporting, submit* ... report*, must report, shall report, regulate, regulates,
      ]
      support:
        keywords: [support*, promot*, encourag*, assist*, incentiv*, foster*, facilitat*, stimulat*, boost*]
        ignore: [capable of supporting, supporting document*, assistant*]
      guide: [guid*, framework, principles, best practice*, roadmap, road map, strategy, strategies, advis*]

  X2:
    name: Effect
    secondaries:
      long_term: [
        long term, longer term, decade*, permanent*, net zero, carbon neutral*, by 203*, by 204*, by 205*, by 206*,
        until 203*, through 203*, to 2030, to 2050, ten year*, 10 year*, 15 year*, 20 year*, 25 year*, 30 year*, twenty year*,
      ]
      medium_term: [
        medium term, mid term, medium and long, three year*, four year*, five year*, 3 year*, 4 year*, 5 year*, multiyear,
        multi year, phased, phase in, by 201*, by 202*,
      ]
      short_term: [
        short term, near term, short and, immediate*, temporar*, interim, urgent*, "within # days", "within # months",
        "than # days", one year, 1 year, two years, six months, emergency measure*,
      ]

  X3:
    name: Incentives and constraints
    secondaries:
      government_subsidies:
        keywords: [
          subsidy, subsidies, subsidi*, grant, grants, rebate*, tax credit*, tax exempt*, tax incentive*, tax deduction*,
          tax reduction*, tax relief, tax break*, tax benefit*, exempt* ... tax*, feed in, loan, loans, voucher*,
          provid* incentives, financial incentive*, fiscal incentive*, financial assistance, financial support,
        ]
        ignore: [
          subsidiar*, may grant, shall grant, to grant, grants the, grants a, grants ... power*, grants ... authority,
          grant of, grant ... licen*, grant ... permit*, grant ... waiver*, grant ... exemption*,
        ]
      special_fund:
        keywords: [fund, funds, funding, funded, appropriated, appropriation*, earmark*, budget of, green bond*, green bank]
        ignore: [monetary fund]
      laws_and_regulations:
        keywords: [
          law, laws, this act, the act, statutory, regulation*, decree, ordinance, directive, legislation, penalt*, fines,
          prohibit*, mandat*, must, shall, require, requires, required, obligat*,
        ]
        ignore: [public law, code of ... regulations]
      talent_incentive: [training, workforce, apprentic*, scholarship*, fellowship*, skills, capacity building, talent*, prize*]

  X4:
    name: Area
    topic: true
    secondaries:
      economy:
        keywords: [econom*, market, markets, industry, industries, industrial, business*, competit*, trade, commerce, financ*, tax, taxes]
        ignore: [fuel economy, ministry of econom*, ministry of finance, department of commerce]
      society: [
        social*, society, communit*, household*, low income, poverty, public health, jobs, employment, residents,
        residential, citizen*, rural, disadvantaged, underserved, public awareness, consumers,
      ]
      environment:
        keywords: [environment*, emission*, pollut*, climate, greenhouse, ghg, carbon, co2, air quality, ecolog*, biodiversity]
        ignore: [business environment, enabling environment, investment climate, regulatory environment, environmental protection agency, department of environment*, ministry of ... environment*]
      science: [research*, scien*, r&d, laborator*]
      technology: [technolog*, innovat*, smart grid*, smart meter*, equipment, technical standard*, batter*, energy storage, fuel cell*, charger*, charging station*]

  # The first of level, issuer and scope that matches gives the document's own level.
  # The keywords add the lower levels of government that it gives duties to.
  X5:
    name: Level
    topic: true
    secondaries:
      national:
        metadata:
          level: [national, federal, central, supranational]
          issuer: [
            congress, us senate, us house, "u.s.", united states, federal, national, parliament, ministry, minister,
            president, european,
          ]
          scope: [national]
      provincial:
        keywords: [state agenc*, state government*, each state, states to, to states, state regulat*, state energy office*, provinc*, regional government*]
        ignore: [united states, member state*]
        metadata:
          level: [state, provincial, province, regional, territorial]
          issuer: [legislature, general assembly, state, governor, provinc*]
          scope: [regional]
      local:
        keywords: [local government*, local authorit*, local agenc*, local jurisdiction*, municipalit*, counties, cities, political subdivision*]
        ignore: [clean cities]
        metadata:
          level: [local, city, municipal, county]
          issuer: [city, county, municipal*, mayor, town, borough]

  X6:
    name: Recipients
    topic: true
    secondaries:
      government_agencies: [ministry, ministries, minister, secretary, department, departments, agency, agencies, commission, regulator, regulators, regulatory authorit*, administrator, governments]
      utilities: [
        utility, utilities, grid operator*, system operator*, network operator*, electricity supplier*, energy supplier*,
        power producer*, electricity producer*, generators, distribution compan*, electric cooperative*, electric compan*, licensee*,
      ]
      businesses: [business, businesses, companies, corporations, private entit*, manufacturer*, enterprise*, private sector, industry, industries, employer*, developer*, importer*, automaker*, investor*]
      households: [household*, homeowner*, resident, residents, residential, consumer, consumers, customer*, individuals, homes, families, citizens]

  X7:
    name: Focus
    topic: true
    secondaries:
      energy_prices:
        keywords: [price, prices, pricing, tariff*, electricity rate*, electric rate*, utility rate*, retail rate*, rate design, time of use, net metering, energy bill*, energy cost*, avoided cost*]
        ignore: [purchase price, retail price, price index]
      energy_investment: [invest, invests, investment*, investing, investor*, financing, loan guarantee*, infrastructure, construction of, project cost*, capital cost*]
      environmental_protection:
        keywords: [
          environmental protection, protect* ... environment, environmental impact*, pollut*, reduc* ... emission*, emission* reduction*,
          emission* standard*, greenhouse, ghg, climate change, decarboni*, low carbon, air quality, zero emission*,
        ]
        ignore: [environmental protection agency, department of environmental protection]
      energy_security:
        keywords: [
          energy security, security of ... supply, supply security, reliab*, resilien*, safety, blackout*, outage*,
          energy independence, dependen* on, petroleum reserve, strategic reserve*, shortage*, cybersecurity, supply disruption*,
        ]
        ignore: [public safety, safety administration, safety code, highway safety, traffic safety]
      market_reform: [
        reform*, deregulat*, liberali*, restructur*, unbundl*, privati*, competition, wholesale, open access, third party access,
        electricity market*, energy market*, power market*, decontrol*,
      ]
      energy_conservation: [
        energy efficien*, efficiency, conservation of energy, energy conservation, conserve, energy saving*, save energy,
        fuel economy, weatheri*, demand side, demand response, rational use, energy intensity, energy performance, reduc* ... consumption,
      ]

  X8:
    name: Evaluation
    secondaries:
      well_founded: [
        pursuant to, in accordance with, under section, amends, amending, is amended, transpos*, in line with, congress finds,
        legislature finds, builds on, under the ... act,
      ]
      clear_objectives: [objective*, goal*, target, targets, aim, aims, aimed, aiming, purpose of this, purposes of this act are, seeks to, in order to]
      scientific_solution: [assess*, evaluat*, study, studies, analys*, analyz*, methodolog*, criteria, standard, standards, test procedure*, feasibility]
      reasonable_planning: [plan, plans, planning, timetable*, timeline*, schedule, milestone*, deadline*, roadmap, road map, phases]

  X9:
    name: Openness
    secondaries:
      public: {always: true}
