// The switches, printing, and the refresh under `run --watch`.

const LONGEST_MENU = 400;
const PRINT_WIDTH = 680;

function switchFor(name, choices, choose) {
  const id = `switch-${name}`;
  const options = (names) => names.map((choice) => el("option", { value: choice }, choice));
  const label = el("label", { for: id }, say(name));
  if (choices.length <= LONGEST_MENU) {
    const menu = el("select", { id }, ...options(choices));
    menu.addEventListener("change", () => choose(menu.value));
    return el("div", {}, label, menu);
  }
  const list = el("datalist", { id: `${id}-choices` }, ...options(choices.slice(0, 50)));
  const box = el("input", {
    id,
    type: "search",
    list: list.id,
    autocomplete: "off",
    placeholder: say("search"),
  });
  box.addEventListener("focus", () => box.select());
  box.addEventListener("input", () => {
    const typed = box.value.toLowerCase();
    list.replaceChildren(
      ...options(choices.filter((choice) => choice.toLowerCase().includes(typed)).slice(0, 50)),
    );
  });
  box.addEventListener("change", () => {
    const found = choices.includes(box.value) ? box.value : list.firstElementChild?.value;
    box.setCustomValidity(found ? "" : say("no_match"));
    if (box.reportValidity()) choose(found);
  });
  return el("div", {}, label, box, list);
}

/** Where the switches stand for one block, and those that it depends on. */
function selection(block, chosen) {
  const parts = block.layers ?? [block];
  const own = { ...chosen, entity: new Map(block.standIns).get(chosen.entity) ?? chosen.entity };
  const follows = (name) =>
    parts.some((part) => part.split !== name && part.frame.columns[name]?.labels?.length);
  const label = (name) => (own[name] === chosen[name] ? own[name] : say("for_example", { name: own[name] }));
  return [
    own,
    SWITCHES.filter((name) => page.choices[name].length > 1 && follows(name) && own[name]).map(label),
  ];
}

/** Hides each heading, section and link to one that the switches have left with nothing under it. */
function hideEmpty() {
  for (const section of document.querySelectorAll("main section")) {
    let hasContent = false;
    section.hidden = true;
    for (const child of [...section.children].reverse()) {
      if (child.matches(".heading")) [child.hidden, hasContent] = [!hasContent, false];
      else if (!child.matches("h2") && !child.hidden) [section.hidden, hasContent] = [false, true];
    }
  }
  for (const link of document.querySelectorAll('nav a[href^="#"]')) {
    link.hidden = document.getElementById(link.hash.slice(1))?.hidden ?? true;
  }
}

function followChanges() {
  window.joulecastLatest = (version) => {
    if (version === page.live.version) return;
    history.replaceState({ ...history.state, scroll: scrollY }, "");
    location.reload();
  };
  setInterval(() => {
    const probe = document.head.appendChild(el("script", { src: `${page.live.file}?${Date.now()}` }));
    probe.onload = probe.onerror = () => probe.remove();
  }, 500);
}

async function start() {
  const root = document.documentElement;
  root.classList.add("script");
  page = await unpack(document.getElementById("packed").textContent);
  const kept = history.state ?? {};
  const chosen = Object.fromEntries(
    SWITCHES.map((name) => [
      name,
      page.choices[name].includes(kept[name]) ? kept[name] : page.choices[name][0],
    ]),
  );
  const views = [...document.querySelectorAll("[data-block]")].map((element) => {
    const block = page.blocks[element.dataset.block];
    const view = { table: tableView, lines: linesView, bars: barsView }[block.kind](block, element);
    const download = () => downloadCsv([block.title, ...selection(block, chosen)[1]].join(" "), view.csv());
    element.querySelector("[data-csv]")?.addEventListener("click", download);
    return { block, element, view };
  });

  let width;
  function draw(printing = false) {
    width = root.clientWidth;
    const full = printing
      ? PRINT_WIDTH
      : Math.max(document.querySelector("section:not([hidden])")?.offsetWidth ?? width, 280);
    for (const { block, element, view } of views) {
      const [own, context] = selection(block, chosen);
      element.hidden = !view.draw(
        own,
        printing,
        element.matches(".small") && full > 640 ? full / 2 - 14 : full,
      );
      element.querySelector("[data-context]")?.replaceChildren(context.join(" · "));
    }
    for (const name of SWITCHES) {
      const control = document.getElementById(`switch-${name}`);
      if (control) control.value = chosen[name];
    }
    hideEmpty();
  }
  function choose(name, value) {
    chosen[name] = value;
    history.replaceState(chosen, "");
    draw();
  }

  for (const name of SWITCHES.filter((each) => page.choices[each].length > 1)) {
    document
      .getElementById("switches")
      ?.append(switchFor(name, page.choices[name], (value) => choose(name, value)));
  }
  document.addEventListener("click", ({ target }) => {
    if (!target.matches("[data-pick]") || !page.choices.entity.includes(target.textContent)) return;
    choose("entity", target.textContent);
    document.getElementById("switch-entity")?.focus({ preventScroll: true });
    scrollTo(0, 0);
  });
  addEventListener("hashchange", () => history.replaceState(chosen, ""));
  addEventListener("resize", () => root.clientWidth !== width && !matchMedia("print").matches && draw());
  let folded = [];
  addEventListener("beforeprint", () => {
    folded = [...document.querySelectorAll("details:not([open])")];
    for (const details of folded) details.open = true;
    draw(true);
  });
  addEventListener("afterprint", () => {
    for (const details of folded) details.open = false;
    draw();
  });

  draw();
  if ("scroll" in kept) {
    scrollTo(0, kept.scroll);
    history.replaceState(chosen, "");
  }
  if (page.live) followChanges();
  root.dataset.ready = Math.round(performance.now());
}

document.addEventListener("DOMContentLoaded", start);
