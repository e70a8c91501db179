policy.title: {en: "Policy", zh: "政策"}
policy.overview:
  en: "Documents scored: {n}, of which {counted} enter the index. The PMC (Policy Modeling Consistency) index adds up how many aspects of a policy a text covers; it does not measure how strict or effective the policy is. Here it runs from {low} to {high}, with a median of {median}. Grades: {grades}."
  zh: "共评分 {n} 份文件，其中 {counted} 份计入指数。PMC（政策一致性）指数衡量文本涵盖了政策的多少方面，不代表政策的力度或成效。本语料的 PMC 指数为 {low} 至 {high}，中位数 {median}。等级：{grades}。"
policy.graded: {en: "{n} {grade}", zh: "{grade} {n} 份"}
policy.verdict.helps:
  en: "The policy index improved the backtest. The error was {error_with} with it and {error_without} without, {gain} lower, and it beat {beaten} of {placebos} placebo indices with shuffled dates. That shows predictive value, not cause."
  zh: "政策指数改善了回测。使用时误差为 {error_with}，不使用时为 {error_without}，降低 {gain}；在 {placebos} 个打乱日期的安慰剂指数中，它优于 {beaten} 个。这说明它有预测价值，但不能证明因果关系。"
policy.verdict.no_help:
  en: "The policy index did not improve the backtest. The error was {error_with} with it and {error_without} without."
  zh: "政策指数没有改善回测。使用时误差为 {error_with}，不使用时为 {error_without}。"
policy.verdict.matched:
  en: "The policy index was no help. The backtest's error was {gain} lower with it ({error_with} against {error_without}), but {as_good} of the first {placebos} placebo indices with shuffled dates did as well."
  zh: "政策指数没有帮助。使用后回测误差降低 {gain}（{error_with} 对 {error_without}），但前 {placebos} 个打乱日期的安慰剂指数中有 {as_good} 个同样好。"
policy.verdict.unconfirmed:
  en: "The policy index is unconfirmed. The backtest's error was {gain} lower with it ({error_with} against {error_without}), but {placebos} placebo indices are too few to rule out chance."
  zh: "政策指数的作用尚未证实。使用后回测误差降低 {gain}（{error_with} 对 {error_without}），但 {placebos} 个安慰剂指数不足以排除偶然。"
policy.verdict.unknown:
  en: "The backtest could not be scored both with and without the policy index."
  zh: "无法同时计算使用和不使用政策指数的回测误差。"
policy.verdict.of: {en: "Target and model tested: {names}.", zh: "检验对象：{names}。"}
policy.timeline: {en: "Each document's PMC index, by date", zh: "各文件的 PMC 指数（按日期）"}
policy.timeline_note:
  en: "A document dated only by its year is placed at the end of that year."
  zh: "只注明年份的文件置于该年年末。"
policy.index: {en: "The index in force at each year's end", zh: "各年年末的政策指数"}
policy.index_note:
  en: "Shows the {n} places with the highest index. All are in policy_index.csv."
  zh: "显示指数最高的 {n} 个地区，全部数据见 policy_index.csv。"
policy.everywhere: {en: "Everywhere", zh: "全部地区"}
policy.everywhere_only: {en: "National documents only", zh: "仅全国性文件"}
policy.regional: {en: "Regional", zh: "地方性"}
policy.coverage: {en: "Coverage", zh: "覆盖情况"}
policy.coverage_note:
  en: "A place that is not listed has no documents of its own, and gets only those that apply everywhere."
  zh: "未列出的地区没有自己的文件，只适用全国性文件。"
policy.place: {en: "Applies to", zh: "适用地区"}
policy.own: {en: "Own documents", zh: "自有文件"}
policy.reaching: {en: "With national ones", zh: "含全国性文件"}
policy.mean: {en: "Mean PMC", zh: "平均 PMC"}
policy.first: {en: "First", zh: "最早"}
policy.last: {en: "Latest", zh: "最近"}
policy.documents: {en: "Documents", zh: "文件"}
policy.documents_note:
  en: "Choose a title to see its summary, charts and the sentence behind each point."
  zh: "点击标题查看摘要、图表和每一分的依据。"
policy.summarizer: {en: "Summarizer", zh: "摘要方法"}
policy.rouge: {en: "Summaries against their references", zh: "摘要与参考摘要的比较"}
policy.rouge_note: {en: "Mean F scores, from 0 to 100.", zh: "F 值的平均数，取值 0 至 100。"}
policy.search: {en: "Search titles, summaries and evidence", zh: "搜索标题、摘要和依据"}
policy.date: {en: "Date", zh: "日期"}
policy.document: {en: "Title and summary", zh: "标题与摘要"}
policy.grade: {en: "Grade", zh: "等级"}
policy.undated: {en: "Undated", zh: "无日期"}
policy.shown: {en: "{first} to {last} of {n}", zh: "第 {first} 至 {last} 份，共 {n} 份"}
policy.previous: {en: "Previous", zh: "上一页"}
policy.next: {en: "Next", zh: "下一页"}
policy.counts_from: {en: "In the index from {first}.", zh: "自 {first} 起计入指数。"}
policy.counts_between: {en: "In the index from {first} to {last}.", zh: "{first} 至 {last} 计入指数。"}
policy.not_counted: {en: "Not in the index.", zh: "未计入指数。"}
policy.radar:
  en: "Primary variables. The dashed line is the corpus's mean."
  zh: "一级变量。虚线为语料平均值。"
policy.surface:
  en: "PMC surface. A dip marks an aspect that the text leaves out."
  zh: "PMC 曲面。凹陷处表示文本缺少的方面。"
policy.variable: {en: "Variable", zh: "变量"}
policy.score: {en: "Score", zh: "得分"}
policy.evidence: {en: "Evidence", zh: "依据"}
policy.absent: {en: "Not found: {names}", zh: "未发现：{names}"}
policy.override: {en: "Set by hand: {reason}", zh: "人工设定：{reason}"}
policy.always: {en: "Given to every document.", zh: "所有文件均得此分。"}
policy.grade.bad: {en: "bad", zh: "不良"}
policy.grade.acceptable: {en: "acceptable", zh: "可接受"}
policy.grade.good: {en: "good", zh: "优秀"}
policy.grade.perfect: {en: "perfect", zh: "完美"}
policy.variable.Nature: {en: "Nature", zh: "政策性质"}
policy.variable.Effect: {en: "Effect", zh: "政策时效"}
policy.variable.Incentives and constraints: {en: "Incentives and constraints", zh: "激励约束"}
policy.variable.Area: {en: "Area", zh: "政策领域"}
policy.variable.Level: {en: "Level", zh: "政策级别"}
policy.variable.Recipients: {en: "Recipients", zh: "政策受体"}
policy.variable.Focus: {en: "Focus", zh: "政策重点"}
policy.variable.Evaluation: {en: "Evaluation", zh: "政策评价"}
policy.variable.Openness: {en: "Openness", zh: "政策公开"}
policy.variable.predicting: {en: "predicting", zh: "预测"}
policy.variable.proposal: {en: "proposal", zh: "建议"}
policy.variable.supervise: {en: "supervise", zh: "监管"}
policy.variable.support: {en: "support", zh: "支持"}
policy.variable.guide: {en: "guide", zh: "引导"}
policy.variable.long_term: {en: "long term", zh: "长期"}
policy.variable.medium_term: {en: "medium term", zh: "中期"}
policy.variable.short_term: {en: "short term", zh: "短期"}
policy.variable.government_subsidies: {en: "government subsidies", zh: "政府补贴"}
policy.variable.special_fund: {en: "special fund", zh: "专项资金"}
policy.variable.laws_and_regulations: {en: "laws and regulations", zh: "法律法规"}
policy.variable.talent_incentive: {en: "talent incentive", zh: "人才激励"}
policy.variable.economy: {en: "economy", zh: "经济"}
policy.variable.society: {en: "society", zh: "社会"}
policy.variable.environment: {en: "environment", zh: "环境"}
policy.variable.science: {en: "science", zh: "科学"}
policy.variable.technology: {en: "technology", zh: "技术"}
policy.variable.national: {en: "national", zh: "国家级"}
policy.variable.provincial: {en: "provincial", zh: "省级"}
policy.variable.local: {en: "local", zh: "地方级"}
policy.variable.ministries: {en: "ministries", zh: "部委"}
policy.variable.provinces: {en: "provinces", zh: "省"}
policy.variable.autonomous_regions: {en: "autonomous regions", zh: "自治区"}
policy.variable.state_grid: {en: "State Grid", zh: "电网企业"}
policy.variable.energy_prices: {en: "energy prices", zh: "能源价格"}
policy.variable.energy_investment: {en: "energy investment", zh: "能源投资"}
policy.variable.environmental_protection: {en: "environmental protection", zh: "环境保护"}
policy.variable.electric_safety: {en: "electric safety", zh: "电力安全"}
policy.variable.electric_reform: {en: "electric reform", zh: "电力改革"}
policy.variable.energy_conservation: {en: "energy conservation", zh: "节能"}
policy.variable.well_founded: {en: "well founded", zh: "依据充分"}
policy.variable.clear_objectives: {en: "clear objectives", zh: "目标明确"}
policy.variable.scientific_solution: {en: "scientific solution", zh: "方案科学"}
policy.variable.reasonable_planning: {en: "reasonable planning", zh: "规划合理"}
policy.variable.public: {en: "public", zh: "公开"}
policy.variable.government_agencies: {en: "government agencies", zh: "政府机构"}
policy.variable.utilities: {en: "utilities", zh: "公用事业企业"}
policy.variable.businesses: {en: "businesses", zh: "企业"}
policy.variable.households: {en: "households", zh: "居民"}
policy.variable.energy_security: {en: "energy security", zh: "能源安全"}
policy.variable.market_reform: {en: "market reform", zh: "市场改革"}
