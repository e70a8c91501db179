# The monthly study's 9 primary and 34 secondary variables. The study gives no keywords: these are ours.
# Copy this file, edit it and name it in `scheme:`. Keywords are literal text, with three signs:
#   *  the rest of a word     #  a number     ...  a few words within one clause
title: Chinese electric power policy

grades: {bad: 0, acceptable: 5, good: 7, perfect: 9}

negation:
  before: [不, 未, 无, 没有, 取消, 停止, 禁止, 严禁, 废止, 撤销, 免于, 免予, 暂停]
  after: [予以取消, 予以废止, 一律取消, 不再执行, 不再发放, 不再安排, 不予发放, 不予安排, 停止执行, 停止发放, 已取消, 被取消]
  disclaimer: [不涉及, 不适用, 不包括, 不含, 不属于, 未涉及, 不针对]
  ignore: [
    不断, 不仅, 不但, 不同, 不足, 不少, 不低于, 不高于, 不超过, 不得低于, 不得高于, 不得超过, 不得少于, 不晚于, 不迟于,
    不定期, 不平衡, 不充分, 不可, 不良, 不合理, 不懈, 不变, 不动摇, 不到位, 未来, 无论, 无线, 无功, 无害, 无偿, 无电, 无歧视,
  ]

primaries:
  X1:
    name: Nature
    secondaries:
      predicting: [预测, 预计, 预期, 预判, 预警, 展望, 研判, 发展趋势, 供需形势, 届时, 有望, 将达到]
      proposal:
        keywords: [建议, 提出...意见, 提出...要求, 提出...措施, 提议, 倡导, 提倡, 倡议, 探索, 试点, 研究制定, 研究建立]
        ignore: [项目建议书]
      supervise:
        keywords: [监管, 监督, 督促, 督查, 督导, 监察, 检查, 考核, 核查, 稽查, 监审, 查处, 问责, 执法]
        ignore: [派出监管机构, 市场监督管理, 质量技术监督]
      support:
        keywords: [支持, 扶持, 鼓励, 资助, 帮扶, 激励, 优惠]
        ignore: [技术支持系统, 支持系统]
      guide:
        keywords: [引导, 指导, 指引, 导向, 引领, 指南]
        ignore: [思想为指导, 指导思想, 观为指导, 问题导向, 指导价]

  X2:
    name: Effect
    secondaries:
      long_term:
        keywords: [长期, 长远, 远期, 远景, 长效, 可持续发展, 永续, 碳中和, 到2030年, 到2035年, 到2050年, 到2060年, 2030年前, 十年]
        ignore: [长期以来, 长期存在, 中长期交易, 中长期合同, 中长期市场, 中长期电力, 电力中长期, 中长期电能量, 中长期合约]
      medium_term:
        keywords: [
          中期, 中长期, 五年, 三年, 3年, 5年, 十一五, 十二五, 十三五, 十四五, 十五五, 分阶段, 分步, 逐步, 监管周期,
          到2010年, 到2015年, 到2020年, 到2025年,
        ]
        ignore: [
          中长期交易, 中长期合同, 中长期市场, 中长期电力, 电力中长期, 中长期电能量, 中长期合约,
          〇五年, ○五年, 一五年, 〇三年, ○三年, 一三年,
        ]
      short_term: [
        短期, 近期, 今年, 年内, 年底前, 月底前, "月#日前", 今冬, 明春, 迎峰度夏, 迎峰度冬, 尽快, 立即, 抓紧, 紧急, 临时,
        阶段性, 本年度, 年度,
      ]

  X3:
    name: Incentives and constraints
    secondaries:
      government_subsidies:
        keywords: [补贴, 补助, 贴息, 奖补, 以奖代补, 财政奖励, 财政支持, 税收优惠, 税收减免, 减免税, 免征, 即征即退]
        ignore: [交叉补贴, 无补贴]
      special_fund: [
        专项资金, 专项基金, 发展基金, 专项经费, 专项债, 专项贷款, 专项投资, 引导基金, 投资基金, 补助资金, 补贴资金,
        奖补资金, 附加资金, 财政资金, 预算内投资, 预算内资金, 专款, 设立...基金, 安排...资金,
      ]
      laws_and_regulations: [
        法律, 法规, 依法, 条例, 法》, 本法, 规章, 立法, 违法, 处罚, 罚款, 刑事责任, 制定本办法, 管理办法, 暂行办法,
      ]
      talent_incentive:
        keywords: [人才, 培训, 队伍建设, 表彰, 奖励...个人, 个人...奖励, 科研人员, 股权激励]

  X4:
    name: Area
    topic: true
    secondaries:
      economy:
        keywords: [经济, 市场化, 市场机制, 市场交易, 市场竞争, 市场体系, 交易市场, 产业, 金融, 财政, 成本, 营商环境, 收益]
        ignore: [经济和信息化, 经济信息化, 市场监督]
      society:
        keywords: [社会, 民生, 居民, 公众, 群众, 就业, 扶贫, 脱贫, 公共利益, 公共安全, 公共服务, 人民生活, 公民]
        ignore: [社会主义, 社会资本, 社会信用代码, 向社会, 社会公开, 全社会用电量, 社会保障部]
      environment:
        keywords: [环境, 生态, 环保, 污染, 排放, 减排, 低碳, 绿色, 气候, 清洁, 温室气体, 碳达峰, 碳中和]
        ignore: [
          营商环境, 市场环境, 政策环境, 投资环境, 发展环境, 外部环境, 竞争环境, 制度环境, 舆论环境, 社会环境, 绿色通道,
          生态环境部, 生态环境厅, 生态环境局, 环境保护部, 气候函, 产业生态, 环保总局,
        ]
      science:
        keywords: [科技, 科研, 科学研究, 科学技术, 基础研究, 研发, 研究开发, 实验室, 科普, 攻关]
        ignore: [科技部, 科技厅, 有限公司]
      technology:
        keywords: [技术, 智能, 数字化, 信息化, 装备, 工艺, 储能, 特高压, 大数据, 互联网]
        ignore: [和信息化, 经济信息化, 技术监督, 技术服务机构]

  # The first of level, issuer, scope and title that matches gives the document's own level.
  # The keywords add the lower levels of government that it gives duties to.
  X5:
    name: Level
    topic: true
    secondaries:
      national:
        metadata:
          level: [national, central, federal, 国家, 中央, 全国]
          issuer: [国务院, 中共中央, 全国人民代表大会, 全国人大, 国家, 财政部, 生态环境部, 环境保护部, 信息化部, 建设部, 科技部, 运输部, 资源部, 商务部, 水利部]
          scope: [national]
          title: [中华人民共和国, 国务院, 国家发展改革委, 国家能源局]
      provincial:
        keywords: [省级人民政府, 省级政府, 省级...部门, 省级...机构, 各省, 省、自治区、直辖市, 省(区、市)]
        metadata:
          level: [provincial, province, 省, 自治区, 直辖市]
          issuer: &provinces [省, 自治区, 北京市, 上海市, 天津市, 重庆市]
          title: *provinces
      local:
        keywords: [县级, 地方人民政府, 地方政府, 地方各级, 市、县, 市县, 区县, 区、县, 乡镇, 设区的市, 地级, 县(市]
        metadata:
          level: [local, city, municipal, county, prefecture, 地方, 地级, 市级, 地市, 县]
          issuer: &places [市, 县, 自治州]
          title: *places
        ignore: [北京市, 上海市, 天津市, 重庆市, 市场, 城市, 直辖市]

  X6:
    name: Recipients
    topic: true
    addressees: true
    secondaries:
      ministries: [
        各部委, 国务院...部门, 直属机构, 国家能源局, 国家发展改革委, 发展改革委、财政部, 财政部, 生态环境部, 电监会,
        国务院电力监管机构, 有关部委, 派出机构, 派出...机构,
      ]
      provinces: [各省, 省级, 省人民政府, 省政府, 本省, 全省, 我省, 省份, 省、自治区, 省(区, 省发展改革委, 省...主管部门]
      autonomous_regions: [自治区, 省(区, 省区, 内蒙古, 新疆, 西藏, 宁夏, 广西]
      state_grid: [国家电网, 国网, 南方电网, 电网企业, 电网公司, 电网经营企业, 供电企业, 电力公司]

  X7:
    name: Focus
    topic: true
    secondaries:
      energy_prices: [电价, 气价, 油价, 煤价, 热价, 价格, 电费, 定价, 收费标准]
      energy_investment:
        keywords: [投资, 融资, 社会资本, 项目建设, 电网建设, 电源建设, 工程建设, 设施建设, 电力建设, 管道建设, 建设规模, 建设项目]
        ignore: [投资集团, 投资者]
      environmental_protection:
        keywords: [
          环境保护, 保护环境, 保护...环境, 改善环境, 环保, 污染, 减排, 生态文明, 生态保护, 温室气体, 碳排放, 低碳, 超低排放,
          脱硫, 脱硝, 气候变化,
        ]
        ignore: [环境保护部, 环保总局, 环保局, 环保部]
      electric_safety: [
        电力安全, 用电安全, 供电安全, 电网安全, 安全用电, 安全供电, 核安全, 电力...安全, 电网...安全, 安全...供电, 安全稳定运行,
        供电可靠, 电力设施保护, 保护电力设施, 电力设施的保护, 大面积停电, 电力事故, 有序用电, 系统安全,
      ]
      electric_reform: [
        电力体制改革, 电力改革, 电改, 电价改革, 电价...改革, 电力市场, 市场化交易, 现货市场, 售电侧, 增量配电, 厂网分开,
        直接交易, 放开...发用电, 配电业务改革, 电力交易机构, 输配电价,
      ]
      energy_conservation: [节能, 节约能源, 能源节约, 节电, 节约用电, 能效, 能源利用效率, 能耗, 降耗, 需求侧管理, 煤耗]

  X8:
    name: Evaluation
    secondaries:
      well_founded: [
        根据...《, 依据...《, 按照...《, 依照...《, 落实...《, 根据宪法, 根据...法律, 依据...法律, 根据...规定, 贯彻落实, 为贯彻, 为落实,
        国务院同意, 国务院批准, 决策部署,
      ]
      clear_objectives:
        keywords: [目标, 为了, 为加强, 为规范, 为促进, 为进一步, 为做好, 为切实, 为保障, 为推, 旨在, 力争, "到#年", "达到#", "不低于#"]
      scientific_solution:
        keywords: [科学, 方案, 论证, 评估, 测算, 技术规范, 技术标准, 因地制宜, 具体措施, 机制]
        ignore: [科学发展观, 科学技术, 科学研究, 科学院]
      reasonable_planning:
        keywords: [规划, 统筹, 合理布局, 优化布局, 合理安排, 有序推进, 年度计划, 行动计划, 工作计划, 时间表, 路线图]
        ignore: [规划设计总院, 规划和自然资源, 规划院]

  X9:
    name: Openness
    secondaries:
      public: {always: true}
