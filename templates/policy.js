// The document browser: a searchable list, and for the chosen document its charts and evidence.
{
  const PAGE = 10;
  const SURFACE_STEPS = 8;
  const points = (corners) => corners.map(([x, y]) => `${x.toFixed(1)},${y.toFixed(1)}`).join(" ");

  const radar = (primaries, scores, means, label) => {
    const at = (axis, share) => {
      const angle = (2 * Math.PI * axis) / primaries.length;
      return [240 + 105 * share * Math.sin(angle), 140 - 105 * share * Math.cos(angle)];
    };
    const ring = (shares, look) =>
      svg("polygon", { class: look, points: points(shares.map((share, axis) => at(axis, share))) });
    const names = primaries.map(({ key, name }, axis) => {
      const [x, y] = at(axis, 1.1);
      const anchor = Math.abs(x - 240) < 1 ? "middle" : x > 240 ? "start" : "end";
      const short = name.length > 17 ? `${name.split(" ")[0].slice(0, 16)}…` : name;
      return svg("text", { x, y: y + 4, "text-anchor": anchor }, `${key} ${short}`);
    });
    return svg(
      "svg",
      { viewBox: "0 0 480 280", role: "img", "aria-label": label },
      ...[0.25, 0.5, 0.75, 1].map((share) => ring(scores.map(() => share), "policy-grid")),
      ...scores.map((_, axis) => svg("polyline", { class: "policy-grid", points: points([at(0, 0), at(axis, 1)]) })),
      ring(means, "policy-mean"),
      ring(scores, "policy-own"),
      ...names,
    );
  };

  // The first nine primaries as a 3 by 3 matrix, joined by a smooth sheet and seen from one corner.
  const surface = (primaries, scores, label) => {
    const ease = (t) => t * t * (3 - 2 * t);
    const height = (row, column) => {
      const [r, c] = [Math.min(Math.floor(row), 1), Math.min(Math.floor(column), 1)];
      const along = (k) => scores[3 * k + c] + (scores[3 * k + c + 1] - scores[3 * k + c]) * ease(column - c);
      return along(r) + (along(r + 1) - along(r)) * ease(row - r);
    };
    const at = (row, column, z) => [180 + 125 * column - 62 * row, 95 + 22 * column + 68 * row - 75 * z];
    const tiles = [];
    for (let row = 0; row < 2; row += 1 / SURFACE_STEPS) {
      for (let column = 0; column < 2; column += 1 / SURFACE_STEPS) {
        const step = 1 / SURFACE_STEPS;
        const corners = [[row, column], [row, column + step], [row + step, column + step], [row + step, column]];
        const light = 92 - 55 * height(row + step / 2, column + step / 2);
        tiles.push(
          svg("polygon", {
            points: points(corners.map(([r, c]) => at(r, c, height(r, c)))),
            fill: `hsl(208 60% ${light}%)`,
            stroke: `hsl(208 45% ${light - 10}%)`,
            "stroke-width": 0.5,
          }),
        );
      }
    }
    const cells = scores.slice(0, 9).map((score, k) => [Math.floor(k / 3), k % 3, score]);
    const frame = (corners) => svg("polygon", { class: "policy-grid", points: points(corners.map((each) => at(...each))) });
    const names = cells.map((cell, k) => {
      const [x, y] = at(...cell);
      return svg("text", { x, y: y - 5, class: "policy-peak", "text-anchor": "middle" }, `${primaries[k].key} ${cell[2].toFixed(2)}`);
    });
    return svg(
      "svg",
      { viewBox: "0 0 480 280", role: "img", "aria-label": label },
      frame([[0, 0, 0], [0, 2, 0], [2, 2, 0], [2, 0, 0]]),
      frame([[0, 0, 0], [0, 0, 1], [0, 2, 1], [0, 2, 0]]),
      frame([[0, 0, 0], [0, 0, 1], [2, 0, 1], [2, 0, 0]]),
      ...tiles,
      ...names,
    );
  };

  const marked = (sentence, keyword) => {
    const stem = keyword.split(/[*#]|\.\.\./)[0].trim().replace(/[^\p{L}\p{N}]/gu, ".");
    const found = stem && new RegExp(`(?<![a-z])${stem}[a-z]*`, "iu").exec(sentence);
    if (!found) return [sentence];
    return [sentence.slice(0, found.index), el("mark", {}, found[0]), sentence.slice(found.index + found[0].length)];
  };

  for (const root of document.querySelectorAll(".policy-browser")) {
    const { primaries, documents, sentences, messages, comma } = JSON.parse(root.querySelector("script").textContent);
    const say = (key, values = {}) => messages[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
    const means = primaries.map((_, k) => documents.reduce((sum, each) => sum + each.scores[k], 0) / documents.length);
    const search = root.querySelector("input");
    const detail = root.querySelector(".policy-detail");
    const state = { by: "date", rising: false, first: 0, chosen: null };
    const haystacks = new Map();
    const haystack = (each) => {
      if (!haystacks.has(each)) {
        const quoted = Object.values(each.evidence).map((found) => sentences[found[3]]);
        const fields = [each.id, each.title, each.date, each.entity, each.issuer, each.grade, each.summary];
        haystacks.set(each, [...fields, ...quoted].join("\n").toLowerCase());
      }
      return haystacks.get(each);
    };

    const reason = ([, source, keyword, number]) => {
      if (source === "override") return [say("override", { reason: sentences[number] })];
      return source === "scheme" ? [say("always")] : marked(sentences[number], keyword);
    };
    const line = (look, name, value, words) =>
      el("tr", { class: look }, el("td", {}, name), el("td", { class: "number" }, value), el("td", { class: "policy-prose" }, ...words));
    const evidenceRows = ({ key, name, secondaries }, score, evidence) => {
      const found = secondaries.filter(([each]) => evidence[`${key}.${each}`]);
      const absent = secondaries.filter((each) => !found.includes(each)).map(([, label]) => label);
      const remark = absent.length ? [say("absent", { names: absent.join(comma) })] : [];
      return [
        line("policy-primary", `${key} ${name}`, score.toFixed(2), evidence[`${key}.`] ? reason(evidence[`${key}.`]) : remark),
        ...found.map(([each, label]) => line("", label, String(evidence[`${key}.${each}`][0]), reason(evidence[`${key}.${each}`]))),
      ];
    };

    const describe = (chosen) => {
      const [first, last] = chosen.counts;
      const facts = [chosen.id, chosen.issuer, chosen.date, `PMC ${chosen.pmc.toFixed(2)}`, chosen.grade];
      const counts = say(!first ? "not_counted" : last ? "counts_between" : "counts_from", { first, last });
      const figure = (chart, key) => el("figure", {}, chart, el("figcaption", { class: "note" }, say(key)));
      const headings = [el("th", {}, say("variable")), el("th", { class: "number" }, say("score")), el("th", {}, say("evidence"))];
      detail.replaceChildren(
        el("h4", {}, chosen.title || chosen.id),
        el("p", { class: "note" }, [...facts.filter(Boolean), counts].join(" · ")),
        el("p", {}, chosen.summary),
        el(
          "div",
          { class: "policy-charts" },
          figure(radar(primaries, chosen.scores, means, say("radar")), "radar"),
          primaries.length >= 9 ? figure(surface(primaries, chosen.scores, say("surface")), "surface") : "",
        ),
        el(
          "table",
          {},
          el("thead", {}, el("tr", {}, ...headings)),
          el("tbody", {}, ...primaries.flatMap((primary, k) => evidenceRows(primary, chosen.scores[k], chosen.evidence))),
        ),
      );
    };

    const button = (text, act) => {
      const link = el("button", { type: "button", class: "link" }, text);
      link.addEventListener("click", act);
      return link;
    };
    const listed = (each) => {
      const choose = () => {
        update({ chosen: each });
        detail.focus();
      };
      return el(
        "tr",
        { "aria-current": String(each === state.chosen) },
        el("td", {}, each.date || say("undated")),
        el("td", {}, each.entity || (each.counts[0] ? say("everywhere") : "")),
        el("td", { class: "policy-prose" }, button(each.title || each.id, choose), el("div", { class: "policy-excerpt" }, each.summary)),
        el("td", { class: "number" }, each.pmc.toFixed(2)),
        el("td", {}, each.grade),
      );
    };
    const columns = [["date", say("date")], ["entity", say("place")], ["title", say("document")], ["pmc", "PMC"]];
    const headers = columns.map(([by, name]) => {
      const sort = () => update({ by, rising: state.by === by && !state.rising, first: 0 });
      return el("th", { class: by === "pmc" ? "number" : "" }, button(name, sort));
    });
    root.querySelector("thead").append(el("tr", {}, ...headers, el("th", {}, say("grade"))));

    const update = (change) => {
      const { by, rising, first } = Object.assign(state, change);
      const wanted = search.value.toLowerCase().split(/\s+/).filter(Boolean);
      const found = documents.filter((each) => wanted.every((word) => haystack(each).includes(word)));
      found.sort((a, b) => (rising ? 1 : -1) * ((a[by] > b[by]) - (a[by] < b[by])));
      const page = found.slice(first, first + PAGE);
      if (!page.includes(state.chosen)) state.chosen = page[0];
      headers.forEach((header, k) => header.setAttribute("aria-sort", columns[k][0] !== by ? "none" : rising ? "ascending" : "descending"));
      root.querySelector("tbody").replaceChildren(...page.map(listed));
      const shown = { first: Math.min(first + 1, found.length), last: first + page.length, n: found.length };
      root.querySelector("[role=status]").textContent = say("shown", shown);
      root.querySelector("[data-step='-1']").disabled = !first;
      root.querySelector("[data-step='1']").disabled = first + PAGE >= found.length;
      if (state.chosen) describe(state.chosen);
      else detail.replaceChildren();
    };
    search.addEventListener("input", () => update({ first: 0 }));
    for (const turn of root.querySelectorAll("[data-step]")) {
      turn.addEventListener("click", () => update({ first: state.first + PAGE * turn.dataset.step }));
    }
    update({});
  }
}
