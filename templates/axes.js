// Periods as positions, round ticks, and numbers for axes and readouts.

const DAY = 86400000;
const dayInYears = (time) => 1970 + time / DAY / 365.2425;

/** Where a period begins and ends, in years. A plain number stands for itself. */
function spanOf(label) {
  const [, year, mark, part, day] = /^(\d+)(?:(Q|-W|-)(\d+)(?:-(\d+))?)?$/.exec(label);
  if (day) return [0, 1].map((after) => dayInYears(Date.UTC(year, part - 1, +day + after)));
  if (mark === "-W") {
    const fourth = new Date(Date.UTC(year, 0, 4));
    const monday = fourth - ((fourth.getUTCDay() + 6) % 7) * DAY;
    return [part - 1, part].map((weeks) => dayInYears(monday + weeks * 7 * DAY));
  }
  const perYear = { Q: 4, "-": 12 }[mark] ?? 1;
  return [(part ?? 1) - 1, part ?? 1].map((count) => +year + count / perYear);
}

function roundTicks(low, high, count, smallest = 0) {
  const rough = Math.max((high - low) / count, smallest);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((each) => each * power >= rough * 0.999);
  const first = Math.ceil(low / step - 1e-9);
  const length = Math.max(Math.floor(high / step + 1e-9) - first + 1, 0);
  return Array.from({ length }, (_, i) => Number(((first + i) * step).toPrecision(12)));
}

function extent(values) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values)
    if (Number.isFinite(value)) [low, high] = [Math.min(low, value), Math.max(high, value)];
  if (low > high) return [0, 1];
  const room = high - low > 1e-9 * Math.abs(high) ? 0 : Math.abs(high) / 10 || 1;
  return [low - room, high + room];
}

const scale =
  ([low, high], [from, to]) =>
  (value) =>
    +(from + ((value - low) / (high - low)) * (to - from)).toFixed(1);

const formats = new Map();
function written(value, options) {
  const key = JSON.stringify(options);
  if (!formats.has(key)) formats.set(key, new Intl.NumberFormat(document.documentElement.lang, options));
  return formats
    .get(key)
    .format(value + 0)
    .replace("-", "−");
}
const exact = (value) =>
  written(value, Math.abs(value) < 1000 ? { maximumSignificantDigits: 4 } : { maximumFractionDigits: 0 });

function tickLabels(ticks) {
  const notation = Math.max(...ticks.map(Math.abs)) >= 1e6 ? "compact" : "standard";
  return ticks.map((tick) => written(tick, { notation, maximumSignificantDigits: 8 }));
}
