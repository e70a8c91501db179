// Horizontal bars from a start to an end: waterfalls, tornadoes, rankings and runs of periods.

function barsView(block, element) {
  const { frame } = block;
  const overTime = Boolean(frame.columns.start.labels);
  const [legend, holder] = [element.querySelector(".legend"), element.querySelector(".plot")];
  let bars = [];

  function barAt(row) {
    const [label, start, end, look, text] = ["label", "start", "end", "look", "text"].map((name) =>
      frame.get(name, row),
    );
    const [from, to] = overTime ? [spanOf(start)[0], spanOf(end)[1]] : [start, end];
    return { label, start, end, look, text, from, to, low: Math.min(from, to), high: Math.max(from, to) };
  }

  function track(own, percent, guides) {
    const parts = guides.map((guide) => el("i", { class: "guide", style: `left:${percent(guide)}%` }));
    for (const bar of own) {
      const style = `left:${percent(bar.low)}%;width:${percent(bar.high) - percent(bar.low)}%`;
      const title = `${block.legend[bar.look] ?? bar.label}: ${bar.text}`;
      parts.push(el("i", { class: `bar-${bar.look}`, style, title, role: "img", "aria-label": title }));
    }
    return el("div", { class: "track" }, ...parts);
  }

  return {
    draw(chosen, printing, width) {
      bars = frame.select(chosen).map(barAt);
      const range = extent(bars.flatMap((bar) => [bar.from, bar.to]));
      const percent = (value) => (100 * (value - range[0])) / (range[1] - range[0]);
      const guides = overTime ? roundTicks(...range, Math.max(width / 130, 3), 1) : [0];
      const lines = [...new Set(bars.map((bar) => bar.label))].flatMap((label) => {
        const own = bars.filter((bar) => bar.label === label);
        const texts = overTime ? [] : own.map((bar) => el("span", {}, bar.text));
        const weight = own[0].look === "total" ? "total" : "";
        return [
          el("div", { class: weight }, label),
          track(own, percent, guides),
          el("div", { class: `number ${weight}` }, ...texts),
        ];
      });
      const ticks = guides.map((guide) => el("span", { style: `left:${percent(guide)}%` }, String(guide)));
      const axis = overTime ? [el("div"), el("div", { class: "ticks" }, ...ticks)] : [];
      holder.replaceChildren(el("div", { class: "bars" }, ...lines, ...axis));
      const used = Object.entries(block.legend).filter(([look]) => bars.some((bar) => bar.look === look));
      if (used.length === 1 && !overTime) used.pop();
      legend.replaceChildren(
        ...used.map(([look, name]) => el("span", {}, el("i", { class: `bar-${look}` }), name)),
      );
      return bars.length > 0;
    },
    csv() {
      const named = (bar) => [bar.label, block.legend[bar.look] ?? bar.look, bar.start, bar.end];
      if (overTime) return [["label", "kind", "first", "last"], ...bars.map(named)];
      const size = (bar) => Number((bar.end - bar.start).toPrecision(7));
      return [
        ["label", "kind", "start", "end", "value", "unit"],
        ...bars.map((bar) => [...named(bar), size(bar), block.unit]),
      ];
    },
  };
}
