// Line charts with bands, a legend that hides and shows lines, and a readout by pointer or arrow keys.

const BANDS = ["lo80", "hi80", "lo95", "hi95"];
const COLOURS = 8;
const DASHES = ["", "7 3", "2 3", "10 3 2 3", "4 4"];

/** Scenarios with the same path share a line, so that none hides under another. */
function withoutTwins(all) {
  const paths = new Map();
  for (const series of all) {
    const path = series.points.map((point) => point.value).join();
    paths.set(path, [...(paths.get(path) ?? []), series]);
  }
  return [...paths.values()].map((twins) => {
    const names = twins.map((series) => series.name);
    const name = paths.size === 1 && twins.length > 1 ? say("all_scenarios") : names.join(say("comma"));
    return { ...(twins.find((series) => series.isFocus) ?? twins[0]), name, names };
  });
}

function seriesOf(block, chosen) {
  const all = [];
  let colours = 0;
  for (const layer of block.layers) {
    const { frame, split, look } = layer;
    const focus = split === "scenario" ? chosen.scenario : layer.focus;
    const names = !split ? [layer.name] : layer.order.length ? layer.order : frame.columns[split].labels;
    const byName = new Map(names.map((name) => [name, []]));
    frame.spans ??= frame.columns.period.labels.map(spanOf);
    for (const row of frame.select(chosen, split)) {
      const [x, end] = frame.spans[frame.columns.period.values[row]];
      const point = { x, end, period: frame.get("period", row), value: frame.get("value", row) };
      for (const band of BANDS) point[band] = frame.get(band, row);
      if (Number.isFinite(point.value)) byName.get(split ? frame.get(split, row) : layer.name)?.push(point);
    }
    const own = [];
    for (const [name, points] of byName) {
      const place = look === "line" || look === "dots" ? colours++ : null;
      const isFocus = look === "line" && (names.length === 1 || name === focus);
      if (!points.length) continue;
      points.sort((a, b) => a.x - b.x);
      own.push({
        name,
        look,
        isFocus,
        waits: layer.hidden.includes(name) && !isFocus,
        colour:
          place === null ? `var(${look === "actual" ? "--ink" : "--faint"})` : `var(--c${place % COLOURS})`,
        dash: look === "line" && !isFocus ? DASHES[place % DASHES.length] : "",
        points,
      });
    }
    all.push(...(split === "scenario" ? withoutTwins(own) : own));
  }
  return all;
}

/** Runs of consecutive periods, so that a gap in the data stays a gap. */
function runs(points) {
  const found = [];
  points.forEach((point, i) => {
    if (!i || point.x - points[i - 1].end > (point.end - point.x) / 2) found.push([]);
    found.at(-1).push(point);
  });
  return found;
}

function timeTicks(block, points, [low, high], width) {
  const count = Math.max(Math.floor(width / 80), 3);
  if (block.axis || high - low >= 2.5 || points.every((point) => point.end - point.x >= 1)) {
    return roundTicks(low, high, count, 1).map((tick) => [tick, String(tick)]);
  }
  const periods = [...new Map(points.map((point) => [point.x, point.period]))].sort((a, b) => a[0] - b[0]);
  return periods.filter((_, i) => i % Math.ceil(periods.length / count) === 0);
}

function plotLines(block, showing, width, height) {
  const points = showing.flatMap((series) => series.points);
  const banded = showing.filter((series) => series.isFocus);
  const bounds = banded.flatMap((series) =>
    series.points.flatMap((point) => BANDS.map((band) => point[band])),
  );
  let [low, high] = extent([...points.map((point) => point.value), ...bounds]);
  const room = (high - low) * 0.05;
  [low, high] = [low >= 0 && (low < high / 3 || block.axis) ? 0 : low - room, high + room];
  const ticks = roundTicks(low, high, height / 32);
  const labels = tickLabels(ticks);
  const left = 12 + 7 * Math.max(...labels.map((label) => label.length + (/[万亿]/.test(label) ? 1 : 0)), 1);
  const bottom = height - (block.axis ? 40 : 24);
  let times = extent(points.map((point) => point.x));
  if (points.every((point) => point.x === points[0].x))
    times = [-1, 1].map((side) => (points[0]?.x ?? 0) + side);
  const [x, y] = [scale(times, [left + 6, width - 18]), scale([low, high], [bottom, 8])];
  const path = (run, name) => run.map((point) => `${x(point.x)},${y(point[name])}`).join("L");

  const plot = svg("svg", { viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" });
  ticks.forEach((tick, i) => {
    plot.append(svg("path", { class: tick ? "grid" : "axis", d: `M${left},${y(tick)}H${width}` }));
    plot.append(svg("text", { x: left - 6, y: y(tick) + 4, "text-anchor": "end" }, labels[i]));
  });
  for (const [tick, label] of timeTicks(block, points, times, width)) {
    plot.append(svg("path", { class: "axis", d: `M${x(tick)},${bottom}v4` }));
    plot.append(
      svg(
        "text",
        { x: Math.min(x(tick), width - 3.5 * label.length), y: bottom + 18, "text-anchor": "middle" },
        label,
      ),
    );
  }
  if (block.axis)
    plot.append(svg("text", { x: (left + width) / 2, y: height - 3, "text-anchor": "middle" }, block.axis));

  const actual = showing.find((series) => series.look === "actual")?.points ?? [];
  const runsOf = (series) => {
    const before =
      block.joined && series.look !== "actual" && actual.findLast((point) => point.x < series.points[0].x);
    const start = before
      ? [{ ...before, ...Object.fromEntries(BANDS.map((band) => [band, before.value])) }]
      : [];
    return [start, series.points];
  };
  for (const series of banded) {
    const [start, own] = runsOf(series);
    for (const level of [95, 80]) {
      const covered = own.filter((point) => Number.isFinite(point[`lo${level}`]));
      for (const run of covered.length ? runs([...start, ...covered]) : []) {
        const d = `M${path(run, `hi${level}`)}L${path([...run].reverse(), `lo${level}`)}Z`;
        plot.append(
          svg("path", {
            class: `band band${level}${run.length > 1 ? "" : " lone"}`,
            d,
            style: `color:${series.colour}`,
          }),
        );
      }
    }
  }
  for (const [period, label] of Object.entries(block.marks)) {
    const at = x(spanOf(period)[0]);
    if (at < left || at > width) continue;
    const isRight = at > width / 2;
    plot.append(svg("path", { class: "mark", d: `M${at},8V${bottom}` }));
    plot.append(
      svg(
        "text",
        {
          x: at + (isRight ? -5 : 5),
          y: bottom - 6,
          "text-anchor": isRight ? "end" : "start",
          class: "halo",
        },
        label,
      ),
    );
  }
  const layerOf = (series) => (series.look === "faint" ? 0 : series.isFocus ? 2 : 1);
  for (const series of [...showing].sort((a, b) => layerOf(a) - layerOf(b))) {
    const pieces =
      series.look === "dots" ? series.points.map((point) => [point]) : runs(runsOf(series).flat());
    const isDense = series.points.length > width / 8;
    const style = {
      class: `line ${series.look}${series.isFocus ? " focus" : ""}${isDense ? " dense" : ""}`,
      style: `color:${series.colour}`,
    };
    const d = pieces
      .filter((run) => run.length > 1)
      .map((run) => `M${path(run, "value")}`)
      .join("");
    plot.append(svg("path", { ...style, d, "stroke-dasharray": series.dash || null }));
    for (const [point] of pieces.filter((run) => run.length === 1)) {
      plot.append(
        svg("circle", { class: "dot", style: style.style, cx: x(point.x), cy: y(point.value), r: 3 }),
      );
    }
  }
  const cursor = plot.appendChild(svg("path", { class: "cursor" }));
  const stops = [...new Set(points.map((point) => point.x))].sort((a, b) => a - b);
  return {
    plot,
    stops,
    x,
    width,
    pointAt: (stop) => cursor.setAttribute("d", stop === undefined ? "" : `M${x(stop)},8V${bottom}`),
  };
}

function swatch({ colour, dash, look }) {
  const mark =
    look === "dots"
      ? svg("circle", { class: "dot", cx: 11, cy: 5, r: 3 })
      : svg("path", { class: "line focus", d: "M0,5H22", "stroke-dasharray": dash || null });
  return svg(
    "svg",
    { viewBox: "0 0 22 10", class: "swatch", style: `color:${colour}`, "aria-hidden": "true" },
    mark,
  );
}

function linesView(block, element) {
  const [legend, holder] = [element.querySelector(".legend"), element.querySelector(".plot")];
  const readout = el("div", { class: "readout", "aria-live": "polite" });
  const toggled = new Map();
  const isShown = (series) => toggled.get(series.name) ?? !series.waits;
  let [all, chart, place, size] = [[], null, -1, []];

  function read(next) {
    place = next;
    const stop = chart.stops[place];
    chart.pointAt(stop);
    const found = all.filter(isShown).flatMap((series) =>
      series.points
        .filter((point) => point.x === stop)
        .slice(0, 8)
        .map((point) => [series, point]),
    );
    const lines = found.map(([series, point]) => [
      el("div", {}, swatch(series), el("span", {}, series.name), el("b", {}, exact(point.value))),
      ...[80, 95]
        .filter((level) => series.isFocus && Number.isFinite(point[`lo${level}`]))
        .map((level) => {
          const [low, high] = [exact(point[`lo${level}`]), exact(point[`hi${level}`])];
          return el(
            "div",
            { class: "note" },
            el("span", {}, say("band", { level })),
            say("range", { low, high }),
          );
        }),
    ]);
    readout.replaceChildren(...(found.length ? [el("b", {}, found[0][1].period), ...lines.flat()] : []));
    readout.classList.toggle("left", chart.x(stop) > chart.width / 2);
  }

  function plot() {
    chart = plotLines(block, all.filter(isShown), ...size);
    holder.replaceChildren(chart.plot, readout);
    read(-1);
  }

  function legendItems() {
    const items = all.map((series) => {
      const button = el(
        "button",
        { type: "button", "aria-pressed": String(isShown(series)) },
        swatch(series),
        series.name,
      );
      button.addEventListener("click", () => {
        toggled.set(series.name, !isShown(series));
        button.setAttribute("aria-pressed", isShown(series));
        plot();
      });
      return button;
    });
    const banded = all.find(
      (series) => series.isFocus && series.points.some((point) => Number.isFinite(point.lo80)),
    );
    const levels = [80, 95].filter((level) =>
      banded?.points.some((point) => Number.isFinite(point[`lo${level}`])),
    );
    const bands = levels.map((level) =>
      el(
        "span",
        {},
        el("i", { class: `key${level}`, style: `background:${banded.colour}` }),
        say("band", { level }),
      ),
    );
    return items.length + bands.length > 1 ? [...items, ...bands] : [];
  }

  filled(holder, { tabindex: 0, role: "group", "aria-label": say("chart_keys", { title: block.title }) }, []);
  for (const type of ["pointermove", "pointerdown"]) {
    holder.addEventListener(type, (event) => {
      const box = holder.getBoundingClientRect();
      const distance = (stop) =>
        Math.abs(chart.x(stop) - ((event.clientX - box.left) * chart.width) / box.width);
      read(
        chart.stops.reduce((best, stop, i) => (distance(stop) < distance(chart.stops[best]) ? i : best), 0),
      );
    });
  }
  holder.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && read(-1));
  holder.addEventListener("blur", () => read(-1));
  holder.addEventListener("keydown", (event) => {
    const last = chart.stops.length - 1;
    const moves = {
      ArrowLeft: place < 0 ? last : Math.max(place - 1, 0),
      ArrowRight: Math.min(place + 1, last),
      Home: 0,
      End: last,
      Escape: -1,
    };
    if (!(event.key in moves)) return;
    event.preventDefault();
    read(moves[event.key]);
  });

  return {
    draw(chosen, printing, width) {
      all = seriesOf(block, chosen);
      size = [width, Math.round(Math.min(Math.max(width * 0.42, 190), block.low ? 210 : 340))];
      legend.replaceChildren(...legendItems());
      plot();
      return all.length > 0;
    },
    csv() {
      const bands = BANDS.filter((band) => block.layers.some((layer) => layer.frame.columns[band]));
      const rows = all.flatMap(({ name, names = [name], points }) =>
        names.flatMap((each) =>
          points.map((point) => [
            each,
            point.period,
            point.value,
            ...bands.map((band) => point[band]),
            block.unit,
          ]),
        ),
      );
      return [["series", block.axis ? "horizon" : "period", "value", ...bands, "unit"], ...rows];
    },
  };
}
