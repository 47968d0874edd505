const table = document.querySelector("#students table");
const body = table.tBodies[0];
const headings = [...table.tHead.rows[0].cells];
const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

// A cell with no number, for a missing file or mark, sorts below zero.
function numberIn(text) {
  const number = parseFloat(text.replace(",", "."));
  return Number.isNaN(number) ? -1 : number;
}

headings.forEach((heading, column) => heading.addEventListener("click", () => {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const isText = heading.classList.contains("text");
  const rows = [...body.rows].map((row) => {
    const text = row.cells[column].textContent.trim();
    return { row, key: isText ? text : numberIn(text) };
  });
  rows.sort((a, b) => sign * (isText ? collator.compare(a.key, b.key) : a.key - b.key));
  headings.forEach((other) => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  body.replaceChildren();
  rows.forEach(({ row }) => body.append(row));
}));

document.querySelector("#students input").addEventListener("input", (event) => {
  const wanted = fold(event.target.value.trim());
  for (const row of [...body.rows]) {
    row.hidden = !fold(`${row.cells[0].textContent} ${row.cells[1].textContent}`).includes(wanted);
  }
});
