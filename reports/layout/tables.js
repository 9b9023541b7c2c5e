// Sorts and filters the tables. Every row is in the page already, so nothing is lost without this.
(() => {
  const FILTER_FROM = 10;
  const PREFIXES = { p: 1e-12, n: 1e-9, "µ": 1e-6, m: 1e-3, k: 1e3, M: 1e6, G: 1e9, T: 1e12 };
  const NUMBER = /^[▲▼ ]*([-+]?\d[\d,]*\.?\d*(?:e[-+]?\d+)?)(?![-:\d])(?: ([pnµmkMGT])[sBJ]\b)?/;
  const words = new Intl.Collator("en", { numeric: true });

  // A number in its base unit, so that 900 µs comes before 1.2 ms; else the text.
  function key(cell) {
    const given = cell.querySelector("[data-sort]");
    if (given) return Number(given.dataset.sort);
    const text = cell.textContent.trim();
    const match = cell.classList.contains("n") && NUMBER.exec(text);
    return match ? Number(match[1].replaceAll(",", "")) * (PREFIXES[match[2]] ?? 1) : text;
  }

  // Numbers, then text, then empty cells, in either direction.
  const rank = (value) => (typeof value === "number" ? 0 : value ? 1 : 2);

  function sort(table, header) {
    const sign = header.ariaSort === "ascending" ? -1 : 1;
    for (const each of header.parentNode.cells) each.ariaSort = null;
    header.ariaSort = sign > 0 ? "ascending" : "descending";
    const keyed = [...table.tBodies[0].rows].map((row) => [key(row.cells[header.cellIndex]), row]);
    keyed.sort(([a], [b]) => rank(a) - rank(b) || sign * (rank(a) ? words.compare(a, b) : a - b));
    for (const [, row] of keyed) table.tBodies[0].append(row);
  }

  function addFilter(table, rows) {
    const bar = Object.assign(document.createElement("div"), { className: "filter" });
    const input = Object.assign(document.createElement("input"), { type: "search", placeholder: "Filter", ariaLabel: "Filter rows" });
    const count = Object.assign(document.createElement("output"), { textContent: `${rows.length} rows` });
    const texts = rows.map((row) => [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase());
    input.oninput = () => {
      const terms = input.value.toLowerCase().split(/\s+/);
      rows.forEach((row, index) => (row.hidden = !terms.every((term) => texts[index].includes(term))));
      count.textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length} rows`;
    };
    bar.append(input, count);
    table.parentNode.before(bar);
  }

  for (const table of document.querySelectorAll(".table table")) {
    const rows = [...table.tBodies[0].rows];
    if (rows.length >= FILTER_FROM) addFilter(table, rows);
    for (const header of rows.length > 1 ? table.tHead.rows[0].cells : []) {
      if (!header.textContent) continue;
      const button = document.createElement("button");
      button.append(...header.childNodes);
      button.onclick = () => sort(table, header);
      header.append(button);
    }
  }

  addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((each) => (each.open = true)));
})();
