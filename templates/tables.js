// Tables and sentences: the engine wrote every cell, and this picks the rows.

/** The number in a cell such as −1,234.5, or NaN. */
const numberIn = (text) =>
  /^[−+]?[\d,.]+%?$/.test(text) ? parseFloat(text.replace("−", "-").replaceAll(",", "")) : NaN;

function tableView(block, element) {
  const { frame, columns } = block;
  const body = element.querySelector("[data-rows]");
  const pattern = body.querySelector("template").content.firstElementChild;
  const headings = [...element.querySelectorAll("thead th")];
  const search = element.querySelector("input");
  const more = element.querySelector(".more");
  const cellsOf = (row) => columns.map((_, place) => frame.get(place, row));
  let selected = [];
  let limit = block.page;
  let order = null;

  function visible() {
    const wanted = search?.value.trim().toLowerCase();
    const rows = selected.filter((row) => !wanted || cellsOf(row).join("\n").toLowerCase().includes(wanted));
    if (!order) return rows;
    const isNumber = columns[order.place].look === "number";
    const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });
    const keyed = rows.map((row) => {
      const text = frame.get(order.place, row);
      return { row, text, number: isNumber ? numberIn(text.split(" ")[0]) : NaN };
    });
    const compare = (a, b) => a.number - b.number || collator.compare(a.text, b.text);
    return keyed.sort((a, b) => !a.text - !b.text || order.sign * compare(a, b)).map(({ row }) => row);
  }

  function fill(most = limit) {
    const rows = visible();
    const empty = columns.map((_, place) => !selected.some((row) => frame.get(place, row)));
    const copies = document.createDocumentFragment();
    for (const row of rows.slice(0, most)) {
      const copy = copies.appendChild(pattern.cloneNode(true));
      const cells = copy.matches("[data-cell]") ? [copy] : copy.querySelectorAll("[data-cell]");
      cells.forEach((cell, place) => {
        cell.textContent = frame.get(place, row);
        (cell.closest("td, th") ?? cell).hidden = empty[place];
      });
    }
    body.replaceChildren(copies);
    headings.forEach((heading, place) => (heading.hidden = empty[place]));
    if (more) {
      more.hidden = rows.length <= most && rows.length > 0;
      const [shown, total] = [Math.min(most, rows.length), rows.length].map((n) => n.toLocaleString("en"));
      more.firstElementChild.textContent = rows.length ? say("showing", { shown, total }) : say("no_match");
      more.lastElementChild.hidden = !rows.length;
    }
  }

  function makeSortable() {
    search.hidden = false;
    search.addEventListener("input", () => fill());
    headings.forEach((heading, place) => {
      const button = el("button", { type: "button", class: "sort" }, heading.textContent);
      heading.replaceChildren(button);
      button.addEventListener("click", () => {
        order = {
          place,
          sign: order?.place === place ? -order.sign : columns[place].look === "number" ? -1 : 1,
        };
        for (const each of headings) each.removeAttribute("aria-sort");
        heading.setAttribute("aria-sort", order.sign > 0 ? "ascending" : "descending");
        fill();
      });
    });
  }

  element
    .querySelector("[data-more]")
    ?.addEventListener("click", () => fill((limit += Math.max(block.page, 100))));

  return {
    draw(chosen, printing) {
      selected = frame.select(chosen);
      if (selected.length > block.page && search?.hidden) makeSortable();
      fill(printing && selected.length <= 300 ? selected.length : limit);
      return selected.length > 0;
    },
    csv() {
      const plain = (text, place) =>
        columns[place].look === "number" && !Number.isNaN(numberIn(text))
          ? text.replace("−", "-").replaceAll(",", "")
          : text;
      return [columns.map((column) => column.heading), ...visible().map((row) => cellsOf(row).map(plain))];
    },
  };
}
