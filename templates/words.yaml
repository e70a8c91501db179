# Every message of the report. Any other file here whose name ends in words.yaml adds to these.

# The page
language: {en: en, zh: zh-CN}
comma: {en: ", ", zh: 、}
semicolon: {en: "; ", zh: ；}
labelled: {en: "{label}: {text}", zh: "{label}：{text}"}
with_unit: {en: "{heading} ({unit})", zh: "{heading}（{unit}）"}
range: {en: "{low} to {high}", zh: "{low} 至 {high}"}
and_more: {en: "{names} and {n} more", zh: "{names}及另外 {n} 个"}
skip: {en: Skip to the report, zh: 跳到正文}
contents: {en: Contents, zh: 目录}
download: {en: Download CSV, zh: 下载 CSV}
search: {en: Search, zh: 搜索}
showing: {en: "Showing {shown} of {total} rows.", zh: "共 {total} 行，已显示 {shown} 行。"}
show_more: {en: Show more, zh: 显示更多}
no_match: {en: Nothing matches., zh: 没有匹配项。}
chart_keys: {en: "{title}. The arrow keys read its values.", zh: "{title}。可用方向键逐点读数。"}
no_script: {en: Charts and switches need JavaScript. The tables show the first scenario and entity., zh: 图表和切换功能需要 JavaScript。表格显示的是第一个情景和对象。}
footer: {en: "Made with Joulecast {version}. The figures are in the CSV files written with this page.", zh: "由 Joulecast {version} 生成。所用数据见与本页一同输出的 CSV 文件。"}
dateline.made: {en: "Prepared {date}", zh: "编制日期 {date}"}
dateline.data: {en: "Data to {origin}", zh: "数据截至 {origin}"}
dateline.until: {en: "Forecast to {until}", zh: "预测至 {until}"}
summary: {en: Summary, zh: 摘要}
outlook: {en: Outlook, zh: 预测结果}
assumptions: {en: Assumptions, zh: 情景假设}
reasons: {en: Reasons, zh: 原因分析}
backtest: {en: Backtest, zh: 回测}
method: {en: Method, zh: 方法}
data: {en: Data, zh: 数据}
provenance: {en: Provenance, zh: 溯源}

# Common words
scenario: {en: Scenario, zh: 情景}
all_scenarios: {en: "all scenarios", zh: "全部情景"}
entity: {en: Entity, zh: 对象}
for_example: {en: "{name}, for example", zh: "以 {name} 为例"}
model: {en: Model, zh: 模型}
driver: {en: Driver, zh: 驱动变量}
variable: {en: Variable, zh: 变量}
year: {en: Year, zh: 年份}
period: {en: Period, zh: 时期}
actual: {en: Actual, zh: 实际值}
forecast: {en: Forecast, zh: 预测值}
note: {en: Note, zh: 说明}
caution: {en: Caution, zh: 提示}
band: {en: "{level}% range", zh: "{level}% 区间"}
headline_model: {en: "{model} (headline)", zh: "{model}（主模型）"}
noun.year: {en: year, zh: 年}
noun.quarter: {en: quarter, zh: 季度}
noun.month: {en: month, zh: 月}
noun.week: {en: week, zh: 周}
noun.day: {en: day, zh: 日}
count.year: {en: "{n} year", zh: "{n} 年"}
count.years: {en: "{n} years", zh: "{n} 年"}
count.quarter: {en: "{n} quarter", zh: "{n} 个季度"}
count.quarters: {en: "{n} quarters", zh: "{n} 个季度"}
count.month: {en: "{n} month", zh: "{n} 个月"}
count.months: {en: "{n} months", zh: "{n} 个月"}
count.week: {en: "{n} week", zh: "{n} 周"}
count.weeks: {en: "{n} weeks", zh: "{n} 周"}
count.day: {en: "{n} day", zh: "{n} 天"}
count.days: {en: "{n} days", zh: "{n} 天"}

# Summary
subject.in: {en: "{target} in {entity}", zh: "{entity} 的 {target}"}
subject.total: {en: "total {target}", zh: "{target} 合计"}
answer: {en: "The forecast for {subject} is {value} in {period}{growth}.", zh: "预计 {period} {subject} 为 {value}{growth}。"}
answer.scenario:
  en: "In the {scenario} scenario, the forecast for {subject} is {value} in {period}{growth}."
  zh: "在 {scenario} 情景下，预计 {period} {subject} 为 {value}{growth}。"
answer.up: {en: ", up {rate} a year from {start} in {first}", zh: "，较 {first} 年的 {start} 年均增长 {rate}"}
answer.down: {en: ", down {rate} a year from {start} in {first}", zh: "，较 {first} 年的 {start} 年均下降 {rate}"}
answer.up_once: {en: ", up {rate} from {start} in {first}", zh: "，较 {first} 年的 {start} 增长 {rate}"}
answer.down_once: {en: ", down {rate} from {start} in {first}", zh: "，较 {first} 年的 {start} 下降 {rate}"}
answer.level: {en: ", about level with {start} in {first}", zh: "，与 {first} 年的 {start} 基本持平"}
answer.year: {en: "{year}", zh: "{year} 年"}
answer.none: {en: "There is no forecast for {subject}: the model {model} failed.", zh: "{subject} 没有预测结果：模型 {model} 运行失败。"}
answer.closed: {en: "There is no forecast for {subject}: its data ended long ago.", zh: "{subject} 没有预测结果：其数据早已中断。"}
chart.forecast: {en: "Actual and forecast {target}, by {noun}", zh: "{target} 逐{noun}实际值与预测值"}
masked_values: {en: "Masked: not fitted or scored", zh: 已屏蔽：不参与拟合和评分}
bands.none: {en: This run has no ranges around its forecast., zh: 本次运行未给出预测区间。}
bands.cover:
  en: "The ranges should hold 80 and 95 outcomes in 100. They come from the model's past misses, made on what was known at the time, so they allow for ordinary surprises in weather and drivers but not for a break with the past."
  zh: "80% 和 95% 区间应分别涵盖 100 次结果中的 80 次和 95 次。区间依据模型仅用当时已知信息作预测的历史误差得出，包含天气和驱动变量的一般性意外，但不包含前所未有的结构变化。"
bands.all: {en: "Errors were measured over the whole horizon of {horizon}.", zh: "全部 {horizon}的预测期均经过回测。"}
bands.part:
  en: "Errors were measured for the first {tested} of the {horizon}; further out, the ranges are extrapolated."
  zh: "在 {horizon}的预测期中，前 {tested} 期经过回测，此后的区间为外推所得。"
bands.untested: {en: "None of the {horizon} could be backtested, so the ranges are extrapolated.", zh: "{horizon}的预测期均未能回测，区间为外推所得。"}
fact.range: {en: "80% range in {period}", zh: "{period} 的 80% 区间"}
fact.wide: {en: "95% range: {range}", zh: "95% 区间：{range}"}
fact.scenarios: {en: "Across scenarios in {period}", zh: "{period} 各情景的范围"}
fact.from_to: {en: "From {low} to {high}", zh: "最低为 {low}，最高为 {high}"}
fact.error: {en: "Average miss in the backtest", zh: "回测平均误差"}
fact.error_of: {en: "Average miss in the backtest, for {name}", zh: "{name} 的回测平均误差"}
fact.error_pooled: {en: "Average miss in the backtest, per entity", zh: 各对象的回测平均误差}
fact.error.as_known: {en: "Model {model}, up to {ahead} ahead, on what was known at the time", zh: "模型 {model}，最长提前 {ahead}，仅用当时已知的信息"}
fact.error.actual: {en: "Model {model}, up to {ahead} ahead, told the actual drivers and weather", zh: "模型 {model}，最长提前 {ahead}，已知驱动变量和天气的实际值"}
in_brief:
  en: To keep the page light, this entity is shown in brief. Its full results are in the CSV files; name it under report.entities to see them here.
  zh: 为使页面轻便，此对象仅显示概要。完整结果见 CSV 文件；在 report.entities 中列出它，即可在此查看。
table.exceptions: {en: "Where to look first among the {n} entities", zh: "{n} 个对象中最值得关注的"}
stands_out: {en: "Why", zh: "原因"}
exception.failed: {en: "A model failed", zh: "模型运行失败"}
exception.largest: {en: "Largest", zh: "规模最大"}
exception.growing: {en: "Growing fastest", zh: "增长最快"}
exception.shrinking: {en: "Shrinking fastest", zh: "下降最快"}
exception.hardest: {en: "Largest backtest error", zh: "回测误差最大"}

# Flags
flags: {en: Read with care, zh: 请注意}
flag.failed: {en: "The model {model} failed{where}{when}. {reason}", zh: "模型 {model} 运行失败{where}{when}。{reason}"}
flag.failed.for: {en: " for {names}", zh: "，涉及 {names}"}
flag.failed.at: {en: " in the backtest at {origins}", zh: "（回测起点 {origins}）"}
flag.more: {en: "The ledger has {n} more like this.", zh: "台账中另有 {n} 条同类记录。"}
flag.ignored:
  en: "The model {model} does not respond to {names}, so what the scenarios assume there has no effect on this forecast."
  zh: "模型 {model} 不受 {names} 影响，因此各情景对其所作的假设不会改变本预测。"
flag.sign: {en: "In the model {model}, {name} works the opposite way from the history.", zh: "在模型 {model} 中，{name} 的作用方向与历史关系相反。"}
flag.outside:
  en: "Drivers leave the range that the model was fitted on, so their effect is extrapolated: {drivers}."
  zh: "驱动变量超出了模型拟合时的取值范围，其影响属于外推：{drivers}。"
flag.driver: {en: "{name} from {period}, reaching {extreme} against a range of {low} to {high}", zh: "{name} 自 {period} 起超出，达到 {extreme}（拟合范围为 {low} 至 {high}）"}
flag.driver_far:
  en: "{name} from {period}, reaching {extreme}, far beyond its range of {low} to {high}"
  zh: "{name} 自 {period} 起超出，达到 {extreme}（远超拟合范围 {low} 至 {high}）"
flag.driver_count_far: {en: "{name} in {n} of {of} entities (far beyond it in {far})", zh: "{name} 涉及 {of} 个对象中的 {n} 个（其中 {far} 个远超）"}
flag.driver_count: {en: "{name} in {n} of {of} entities", zh: "{name} 涉及 {of} 个对象中的 {n} 个"}
flag.short.failed: {en: "Failed: see the summary", zh: 运行失败，见摘要}
flag.short.ignores: {en: "Ignores {names}", zh: "不受 {names} 影响"}
flag.short.sign: {en: "Implausible sign on {names}", zh: "{names} 的系数符号不合常理"}
flag.short.far: {en: "{name} (far)", zh: "{name}（远超）"}

# Outlook
table.scenarios: {en: The scenarios compared, zh: 情景对比}
table.periods: {en: "Forecast by {noun}", zh: "逐{noun}预测"}
table.all_scenarios: {en: Every scenario side by side, zh: 各情景预测值}
table.entities: {en: Forecast by entity, zh: 各对象的预测}
table.models: {en: "What each model forecasts for {period}", zh: "各模型对 {period} 的预测"}
table.sweep: {en: Sweep of assumptions, zh: 假设组合扫描}
growth: {en: Growth, zh: 同比增长}
growth_a_year: {en: Growth a year, zh: 年均增长}
growth_note: {en: "Growth is compound, from {first}.", zh: "增长率为自 {first} 年起的复合增长率。"}
outside_range: {en: Drivers outside their fitted range, zh: 超出拟合范围的驱动变量}
year_actual: {en: "{year} actual", zh: "{year} 实际"}
of_which_adjustments: {en: Of which adjustments, zh: 其中：人工调整}
already_actual: {en: Already actual, zh: 已有实际值}
totals_note: {en: "A total's range comes from joint paths, so it is not the sum of its parts' ranges.", zh: 合计值的区间由联合模拟路径得出，不等于各部分区间之和。}
entities_note: {en: Largest first. Choose a name to see the whole report for it., zh: 按规模从大到小排列。点击名称可查看该对象的报告。}
chart.fan: {en: Allowing for uncertain drivers, zh: 计入驱动变量的不确定性}
fan_note: {en: "These ranges add the uncertainty that the scenario states for its drivers to the model's own.", zh: 此处的区间在模型误差之外，还计入了情景为驱动变量设定的不确定性。}
chart.load_factor: {en: Implied load factor, zh: 隐含负荷率}
load_factor_note: {en: Average load as a share of the year's peak., zh: 平均负荷占全年最大负荷的比例。}
sweep_note: {en: "The forecast for {period} under each combination, lowest first.", zh: "每种假设组合下 {period} 年的预测值，从低到高排列。"}

# Assumptions
table.scenario_list: {en: The scenarios, zh: 情景一览}
table.growth: {en: Average yearly growth of each driver, zh: 各驱动变量的年均增长率}
table.stated: {en: What each scenario states, zh: 各情景的设定}
table.overrides: {en: "Where known values replace the assumptions", zh: "以已知数值代替假设的时期"}
table.adjustments: {en: "Adjustments to {target}", zh: "对 {target} 的人工调整"}
based_on: {en: Based on, zh: 基于}
description: {en: Description, zh: 说明}
owner: {en: Owner, zh: 负责人}
source: {en: Source, zh: 来源}
prices: {en: Prices, zh: 价格口径}
prices.real: {en: real, zh: 不变价}
prices.nominal: {en: nominal, zh: 现价}
growth.projected: {en: "{rate} projected", zh: "{rate}（自动外推）"}
growth.publisher: {en: "{rate} publisher's", zh: "{rate}（发布方预测）"}
projected_note: {en: "Projected: the scenario does not state this driver, so Joulecast carried on its past trend.", zh: 自动外推：情景未设定该变量，由 Joulecast 按其历史趋势延伸。}
as_written: {en: As written, zh: 原始设定}
stated_note: {en: A scenario takes everything else from the one that it is based on., zh: 未列出的假设沿用其所基于的情景。}
overrides_note:
  en: "These values are already known, so every scenario uses them whatever it assumes."
  zh: "这些时期的数值已经公布，各情景均直接采用，不受假设影响。"
assumed_path: {en: Assumed path, zh: 假设路径}
more_drivers: {en: "The paths of {names} are in drivers.csv.", zh: "{names} 的路径见 drivers.csv。"}
known_drivers:
  en: "The values of {names} are already known for the whole forecast, so nothing is assumed about them."
  zh: "{names} 在整个预测期的数值均已公布，无需假设。"
adjustment: {en: Adjustment, zh: 调整项}
amount: {en: Amount, zh: 调整量}
reason: {en: Reason, zh: 理由}
adjustments_note: {en: "These are judgements added to the model's output, shown for their last year.", zh: 这些是在模型输出之上加入的人工判断，表中为其最后一年的数值。}

# Reasons
chart.growth_split: {en: "What changes the forecast from {first} to {last}", zh: "{first} 至 {last} 年变化的来源"}
growth_split_note:
  en: "The trend is the change that the model forecasts with every input held where it was."
  zh: "趋势指所有输入保持不变时模型给出的变化。"
chart.gap: {en: "Why {scenario} differs from {versus} in {period}", zh: "{period} 年 {scenario} 与 {versus} 的差异来源"}
total_change: {en: Total change, zh: 总变化}
total_gap: {en: Total gap, zh: 总差异}
cause.trend: {en: Trend, zh: 趋势}
cause.weather: {en: Weather, zh: 天气}
cause.policy: {en: Policy, zh: 政策}
bar.up: {en: Raises it, zh: 拉高}
bar.down: {en: Lowers it, zh: 拉低}
bar.adjustment: {en: Adjustment, zh: 人工调整}
bar.low: {en: Driver grows one point a year slower, zh: 年增速低 1 个百分点}
bar.high: {en: One point a year faster, zh: 年增速高 1 个百分点}
chart.tornado: {en: "Which assumptions matter most in {period}", zh: "对 {period} 年影响最大的假设"}
tornado_note: {en: "The change in the {scenario} forecast when one driver moves and the rest do not.", zh: "只改变一个驱动变量时，{scenario} 情景预测值的变化。"}
table.elasticities: {en: Elasticities, zh: 弹性}
elasticity: {en: "Change in {target} if the driver is 1% higher", zh: "驱动变量高 1% 时 {target} 的变化"}
elasticity_note: {en: "In {period}, in the {scenario} scenario.", zh: "{scenario} 情景，{period} 年。"}
chart.normalised: {en: History in normal weather, zh: 正常天气下的历史值}
in_normal_weather: {en: In normal weather, zh: 正常天气下}
normalised_note: {en: The gap between the lines is the model's estimate of what unusual weather added or took away., zh: 两条线之差是模型估计的异常天气影响。}
chart.part: {en: "Decomposition: {part}", zh: "序列分解：{part}"}
part.trend: {en: trend, zh: 趋势}
part.seasonal: {en: seasonal, zh: 季节}
part.holiday: {en: "calendar", zh: "日历"}
part.irregular: {en: irregular, zh: 不规则}
decomposition_note: {en: "As the model {model} splits the history.", zh: "模型 {model} 对历史数据的分解。"}

# Backtest
backtest.none: {en: "This forecast was not backtested, so nothing here shows how accurate it is.", zh: 本预测未经回测，因此无法说明其准确程度。}
backtest.one_origin:
  en: "The test went back to {first} and forecast {ahead} ahead from the data up to then. The forecasts were then compared with what happened."
  zh: "回测仅使用截至 {first} 的数据，向前预测 {ahead}，再与实际结果比较。"
backtest.origins:
  en: "The test went back to {n} points in time, from {first} to {last}, and forecast {ahead} ahead from each. The forecasts were then compared with what happened."
  zh: "回测从 {first} 至 {last} 的 {n} 个起点出发，分别向前预测 {ahead}，再与实际结果比较。"
backtest.same: {en: "Telling the models the actual drivers and weather changed nothing, so one test is shown.", zh: 向模型提供驱动变量和天气的实际值后结果不变，因此只列出一种回测。}
mode.as_known: {en: As known at the time, zh: 仅用当时已知的信息}
mode.as_known.short: {en: "as known", zh: "仅用当时已知信息"}
mode.as_known.note:
  en: The models saw only what had been published, with drivers projected and normal weather. This is the accuracy to expect of a real forecast.
  zh: 模型只能看到当时已发布的数据，驱动变量由外推得到，天气取正常值。这代表真实预测可以期望的准确度。
mode.actual: {en: With actual drivers and weather, zh: 已知驱动变量和天气的实际值}
mode.actual.short: {en: "with actual drivers", zh: "已知驱动变量实际值"}
mode.actual.note:
  en: The models were told how the drivers and the weather turned out. This tests the model alone, as if a scenario had come true; a real forecast does not have that help.
  zh: 模型获知了驱动变量和天气后来的实际值。这只检验模型本身，相当于情景完全应验；真实预测没有这种便利。
verdict: {en: "The model {model} missed by {error} on average.", zh: "模型 {model} 的平均误差为 {error}。"}
verdict.panel: {en: "The model {model} missed by {error} on average for a single entity.", zh: "模型 {model} 对单个对象的平均误差为 {error}。"}
verdict.total: {en: "For {name}, where misses partly cancel, it missed by {error}.", zh: "合计（{name}）的误差因相互抵消，为 {error}。"}
verdict.best: {en: "No other model did better.", zh: "其他模型均未优于它。"}
verdict.beaten: {en: "The most accurate model was {model}, at {error}.", zh: "误差最小的模型是 {model}，为 {error}。"}
verdict.coverage: {en: "Its 80% range held {share} of the outcomes.", zh: "有 {share} 的实际值落在其 80% 区间内。"}
table.scores: {en: "Errors, {mode}", zh: "误差（{mode}）"}
bias: {en: Bias, zh: 偏差}
inside: {en: "Inside {level}% range", zh: "落入 {level}% 区间"}
forecasts: {en: Forecasts, zh: 预测次数}
scores_note:
  en: MAPE is the average miss in percent. RMSE weighs large misses more. MASE compares the miss with a naive forecast's in the training data. A positive bias means that forecasts ran high.
  zh: MAPE 为平均绝对百分比误差；RMSE 对大误差更敏感；MASE 是误差与训练期朴素预测误差之比；偏差为正表示预测偏高。
scores_pooled: {en: "These cover all entities, without their totals.", zh: 统计涵盖全部对象，不含合计。}
chart.backtest: {en: "Forecast against actual, {mode}", zh: "预测值与实际值：{mode}"}
backtest.chart_note: {en: "Forecasts start {ahead} apart.", zh: "每隔 {ahead}重新预测一次。"}
origin: {en: Last data seen, zh: 预测起点}
first_origin: {en: Test begins, zh: 回测开始}
chart.horizon: {en: "Error by distance ahead, {mode}", zh: "误差随预测期的变化：{mode}"}
ahead.year: {en: Years ahead, zh: 提前年数}
ahead.quarter: {en: Quarters ahead, zh: 提前季度数}
ahead.month: {en: Months ahead, zh: 提前月数}
ahead.week: {en: Weeks ahead, zh: 提前周数}
ahead.day: {en: Days ahead, zh: 提前天数}
table.comparisons: {en: "Other models and fewer inputs against {model}, {mode}", zh: "其他模型及消融实验与 {model} 的比较（{mode}）"}
lacks: {en: Without, zh: 未使用的输入}
dm_statistic: {en: DM statistic, zh: DM 统计量}
finding: {en: Finding, zh: 结论}
finding.untested: {en: Too few periods to test, zh: 期数太少，无法检验}
finding.unclear: {en: No clear difference, zh: 差异不显著}
finding.worse: {en: Worse, zh: 显著更差}
finding.better: {en: Better, zh: 显著更好}
comparisons_note:
  en: A Diebold-Mariano test on the forecasts that both models made, allowing for entities that miss together. A difference counts as clear when p is under 0.05.
  zh: 对两个模型共有的预测作 Diebold-Mariano 检验，并考虑了对象间误差的相关性。p 小于 0.05 视为差异显著。
table.entity_errors: {en: "Errors by entity, {mode}", zh: "各对象的误差（{mode}）"}
entity_errors_note: {en: "Worst first, for the model {model}.", zh: "按模型 {model} 的误差从大到小排列。"}

# Method
method.steps:
  en: For each scenario, the models forecast from its drivers and weather. The parts are then made to add up, any adjustments are applied, and the ranges are worked out from past errors.
  zh: 对每个情景，先由模型根据驱动变量和天气作出预测，再使各部分与合计一致，然后加入人工调整，最后依据历史误差给出区间。
method.normal: {en: "Normal weather is the average of the latest {years}.", zh: "正常天气取最近 {years}的平均值。"}
method.normal_trend:
  en: "Normal weather is the average of the latest {years}, with the warming trend carried forward."
  zh: "正常天气取最近 {years}的平均值，并延续变暖趋势。"
chosen.spec: {en: "The headline forecast comes from {model}, which the spec names.", zh: "主预测来自配置文件指定的模型 {model}。"}
chosen.only: {en: "The forecast comes from one model, {model}.", zh: "预测来自唯一的模型 {model}。"}
chosen.first: {en: "The headline forecast comes from {model}, the first listed: there was no backtest to choose by.", zh: "由于没有回测可供比较，主预测取自排在首位的模型 {model}。"}
chosen.score:
  en: "The headline forecast comes from {model}, which had the lowest backtest {score} among the models that respond to the scenarios. Choosing by the backtest makes its score there a little flattering."
  zh: "主预测来自 {model}：在能响应情景的模型中，它的回测 {score} 最低。由于是依据回测选出的，其回测成绩会略偏乐观。"
table.model_list: {en: The models, zh: 模型一览}
what_it_is: {en: What it is, zh: 简介}
inputs: {en: Inputs, zh: 输入}
settings: {en: "Settings that set it apart", zh: "特有设置"}
own_past: {en: its own past, zh: 自身历史}
kind.auto: {en: "A weighted blend of models that share one response to weather, calendar and drivers.", zh: 多个模型的加权组合，各成员对天气、日历和驱动变量的响应相同。}
kind.structural: {en: "A level, a damped trend and a drifting season, tracked by Kalman filters.", zh: 用卡尔曼滤波跟踪水平、衰减趋势和缓慢变化的季节性。}
kind.pooled: {en: "A regression on recent changes for each distance ahead, learnt across all entities.", zh: 对每个预测期，用全部对象的近期变化作稳健回归。}
kind.elasticity: {en: Growth as a trend plus each driver's growth times its elasticity., zh: 增长率等于趋势加上各驱动变量的增长率乘以其弹性。}
kind.trees: {en: Boosted trees that correct a trending forecast., zh: 用梯度提升树修正带趋势的预测。}
kind.chronos: {en: "Chronos-2, a network pretrained on many other series.", zh: Chronos-2，在大量其他序列上预训练的神经网络。}
kind.linear: {en: Multiple linear regression by least squares., zh: 最小二乘多元线性回归。}
kind.svr: {en: Support vector regression., zh: 支持向量回归。}
kind.gru: {en: "A recurrent neural network (GRU), averaged over several random starts.", zh: 循环神经网络（GRU），取多个随机种子的平均。}
kind.lstm: {en: "One recurrent neural network (LSTM) for all entities, with a branch for each frequency of data.", zh: 全部对象共用的循环神经网络（LSTM），每种数据频率各有一个分支。}
kind.arima: {en: Seasonal ARIMA with automatically chosen orders., zh: 自动定阶的季节 ARIMA。}
kind.ets: {en: Exponential smoothing., zh: 指数平滑。}
kind.theta: {en: "The Theta method: smoothing with a drift.", zh: Theta 方法：带漂移的平滑。}
kind.naive: {en: "The last value, repeated.", zh: 沿用最近一期的值。}
kind.seasonal_naive: {en: "Each season's latest value, repeated.", zh: 沿用最近一个同期的值。}
kind.drift: {en: "The last value, moved on at the average change.", zh: 在最近一期的值上按平均变化量延伸。}
kind.midas: {en: "A mixed-frequency regression (MIDAS).", zh: 混频数据回归（MIDAS）。}
kind.factor: {en: A dynamic factor model., zh: 动态因子模型。}
kind.grey: {en: "The grey model GM(1,1).", zh: "灰色模型 GM(1,1)。"}
kind.ensemble: {en: A weighted blend of other models., zh: 其他模型的加权组合。}
kind.product: {en: The product of other targets' forecasts., zh: 其他目标预测值的乘积。}
kind.by_class: {en: A model of its own for each customer class., zh: 每类用户各用一个模型。}
members: {en: "The model {model} chose this blend for the near term: {shares}.", zh: "模型 {model} 为近期预测选定的组合是：{shares}。"}
members.folds: {en: "The weights reflect {n} trial forecasts inside the training data.", zh: "权重依据训练数据内部的 {n} 次试预测确定。"}
members.no_folds: {en: "The history was too short for trial forecasts, so these are the default weights.", zh: 历史太短，无法试预测，因此采用默认权重。}
table.members: {en: "What {model} is made of", zh: "{model} 的构成"}
member: {en: Member, zh: 成员}
weight: {en: Weight, zh: 权重}
inner_error: {en: Trial error, zh: 试预测误差}
long_run_weight: {en: Long-run weight, zh: 远期权重}
long_run_inner_error: {en: Long-run trial error, zh: 远期试预测误差}
chart.fitted: {en: "Fitted against actual, on the training data to {origin}", zh: "截至 {origin} 的训练期拟合值与实际值"}
fitted_note: {en: "The models saw these values, so a close fit here is no evidence of accuracy: the backtest is.", zh: 模型见过这些数据，拟合得好并不说明预测准确，应以回测为准。}
table.training: {en: "Training errors, to {origin}", zh: "训练误差（截至 {origin}）"}
training_mape: {en: Training MAPE, zh: 训练 MAPE}
training_rmse: {en: Training RMSE, zh: 训练 RMSE}
table.seeds: {en: "Spread between random starts in {period}", zh: "{period} 各随机种子的预测差异"}
seeds: {en: Seeds, zh: 种子数}
lowest_seed: {en: Lowest, zh: 最低}
highest_seed: {en: Highest, zh: 最高}
seeds_note:
  en: A network's forecast is the mean over its seeds. Their spread, before any adjustment, shows how much is down to chance in training; it is not a forecast range.
  zh: 神经网络的预测取各随机种子的平均。种子间的差异（人工调整之前）反映训练的随机性，不是预测区间。
own.coefficients: {en: Coefficients, zh: 系数}
own.diagnostics: {en: Diagnostics, zh: 诊断统计量}
own.training: {en: Training, zh: 训练过程}
column.term: {en: Term, zh: 项}
column.estimate: {en: Estimate, zh: 估计值}
column.std_error: {en: Standard error, zh: 标准误}
column.standard_error: {en: Standard error, zh: 标准误}
column.meaning: {en: Meaning, zh: 含义}
column.statistic: {en: Statistic, zh: 统计量}
column.value: {en: Value, zh: 数值}
column.seed: {en: Seed, zh: 种子}
column.part: {en: Part, zh: 分量}
column.best_epoch: {en: Best epoch, zh: 最佳轮次}
column.validation_loss: {en: Validation loss, zh: 验证损失}
statistic.rows: {en: Observations, zh: 观测数}
statistic.r_squared: {en: R², zh: R²}
statistic.adjusted_r_squared: {en: Adjusted R², zh: 调整后 R²}
statistic.f_test_p: {en: "F test, p", zh: F 检验 p 值}
statistic.durbin_watson: {en: Durbin-Watson, zh: Durbin-Watson 统计量}
statistic.jarque_bera_p: {en: "Jarque-Bera test, p", zh: Jarque-Bera 检验 p 值}
statistic.condition_number: {en: Condition number, zh: 条件数}

# Data
table.variables: {en: Variables, zh: 变量一览}
frequency: {en: Frequency, zh: 频率}
frequency.annual: {en: annual, zh: 年度}
frequency.quarterly: {en: quarterly, zh: 季度}
frequency.monthly: {en: monthly, zh: 月度}
frequency.weekly: {en: weekly, zh: 每周}
frequency.daily: {en: daily, zh: 每日}
unit: {en: Unit, zh: 单位}
release_lag: {en: Release lag, zh: 发布滞后}
lag_note:
  en: The release lag is how long after a period ends its value counts as known. A lag of 0, the default, flatters the backtest if the value really comes later.
  zh: 发布滞后指某期结束后多久才视其数值为已知。默认值为 0；若实际发布更晚，回测结果会偏乐观。
chart.availability: {en: "What was known at {origin}", zh: "{origin} 时已知的数据"}
availability_note: {en: As the last backtest saw the data., zh: 即最后一次回测所能看到的数据。}
status.observed: {en: Observed, zh: 已观测}
status.joint: {en: Known only as a total, zh: 仅知多期合计}
status.masked: {en: Masked, zh: 已屏蔽}
status.missing: {en: Missing, zh: 缺失}
status.unpublished: {en: Not yet published, zh: 尚未发布}
table.ledger: {en: "Ledger of masks, outliers, adjustments and warnings", zh: 屏蔽、异常值、调整及警告台账}
topic: {en: Topic, zh: 类别}
about: {en: About, zh: 涉及}
what_happened: {en: What happened, zh: 内容}
ledger_note: {en: "Entries: {tally}.", zh: "记录数：{tally}。"}
ledger_cut: {en: "The first {n} are here, and all are in ledger.csv.", zh: "此处列出前 {n} 条，全部记录见 ledger.csv。"}
topic.mask: {en: Mask, zh: 屏蔽}
topic.gap: {en: Gap, zh: 缺失}
topic.outlier: {en: Outlier, zh: 异常值}
topic.override: {en: Override, zh: 假设被覆盖}
topic.adjustment: {en: Adjustment, zh: 人工调整}
topic.failure: {en: Failure, zh: 运行失败}
topic.sign: {en: Sign, zh: 系数符号}
topic.input: {en: Input, zh: 输入}
topic.reading: {en: Reading, zh: 数据读取}
topic.policy: {en: Policy, zh: 政策}
topic.calendar: {en: Calendar, zh: 日历}
topic.members: {en: "Members", zh: "组合成员"}
topic.revision: {en: "Revision", zh: "数据修订"}
topic.quality: {en: "Data quality", zh: "数据质量"}
topic.explanation: {en: "Explanation", zh: "模型说明"}
topic.join: {en: "Join", zh: "对象匹配"}
topic.intervals: {en: "Ranges", zh: "区间"}
topic.early_end: {en: "Early end", zh: "提前结束"}
topic.late_start: {en: "Late start", zh: "起始较晚"}
topic.base_year: {en: "Base year", zh: "基准年"}
topic.closed: {en: "Closed", zh: "已停止"}
topic.fiscal: {en: "Fiscal year", zh: "财政年度"}
topic.backtest: {en: "Backtest", zh: "回测"}
topic.projection: {en: "Projection", zh: "自动外推"}
topic.range: {en: "Range", zh: "超出范围"}

# Provenance
table.provenance: {en: How to make this report again, zh: 复现本报告所需的信息}
item: {en: Item, zh: 项目}
value: {en: Value, zh: 内容}
created: {en: Run at, zh: 运行时间}
software: {en: Software, zh: 软件版本}
seed: {en: Random seed, zh: 随机种子}
data_hash: {en: "Checksum of {name}", zh: "{name} 的校验值"}
provenance_note: {en: "The spec follows, as it was written. The file run.json has it with every default filled in.", zh: 下面是配置文件原文。补全所有默认值后的配置见 run.json。}

# The workbook
excel.table: {en: Table, zh: 数据表}
excel.rows: {en: Rows, zh: 行数}
excel.sheets: {en: Sheet, zh: 工作表}
excel.too_long: {en: "Too long for this workbook: see {name}.csv", zh: "行数过多，未收入本工作簿，见 {name}.csv"}

# The difference between two runs
diff.title: {en: "What changed: {title}", zh: "变动说明：{title}"}
diff.dateline: {en: "Earlier: {old} · Now: {new}", zh: "上次：{old} · 本次：{new}"}
diff.nothing_shared: {en: "The two runs share no target, scenario and year to compare.", zh: 两次运行没有可比较的目标、情景和年份。}
diff.same: {en: "In the {scenario} scenario, the {period} forecast for {subject} is unchanged at {new}.", zh: "在 {scenario} 情景下，{period} 年 {subject} 的预测值不变，仍为 {new}。"}
diff.up:
  en: "In the {scenario} scenario, the {period} forecast for {subject} rose by {change} to {new}. The largest cause is {cause}."
  zh: "在 {scenario} 情景下，{period} 年 {subject} 的预测值上调 {change}，至 {new}。最主要的原因是{cause}。"
diff.down:
  en: "In the {scenario} scenario, the {period} forecast for {subject} fell by {change} to {new}. The largest cause is {cause}."
  zh: "在 {scenario} 情景下，{period} 年 {subject} 的预测值下调 {change}，至 {new}。最主要的原因是{cause}。"
diff.because.data: {en: new or revised data, zh: 数据的新增或修订}
diff.because.assumptions: {en: a change of assumptions, zh: 假设的变动}
diff.because.model: {en: a change of model, zh: 模型的变动}
diff.cause.data: {en: Data, zh: 数据}
diff.cause.assumptions: {en: Assumptions, zh: 假设}
diff.cause.model: {en: Model, zh: 模型}
diff.old: {en: Earlier, zh: 上次}
diff.new: {en: Now, zh: 本次}
diff.change: {en: Change, zh: 变动}
diff.chart: {en: "The two forecasts of {target}", zh: "{target} 的两次预测"}
diff.why: {en: "Why the forecast for {period} moved", zh: "{period} 年预测值变动的来源"}
diff.years: {en: The change and its causes by year, zh: 逐年变动及其来源}
diff.entities: {en: "The change in {period} by entity", zh: "{period} 年各对象的变动"}
diff.changes_section: {en: What is different, zh: 差异明细}
diff.changes: {en: "Changes to the data, assumptions and model", zh: 数据、假设和模型的改动}
diff.what: {en: What, zh: 项目}
diff.no_changes: {en: "The data, assumptions and models are the same.", zh: 数据、假设和模型均无变化。}
