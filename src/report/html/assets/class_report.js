// The class report: sorts and filters its tables, and opens one student's detail.

const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

/** A table with a filter, sortable columns and a limit on the rows shown. */
class DataTable {
  constructor(section) {
    this.body = section.querySelector("tbody");
    this.rows = [...this.body.rows];
    this.limit = Number(section.dataset.rows);
    this.filter = section.querySelector("input");
    this.status = section.querySelector("[role=status]");
    this.more = section.querySelector("footer button");
    this.selection = section.querySelector(".selection");
    this.selected = null;
    this.headings = [...section.querySelectorAll("thead th")];

    this.filter.oninput = () => this.show();
    this.selection.querySelector("button").onclick = () => this.select(null);
    this.more.onclick = () => this.show(Infinity);
    for (const heading of this.headings) heading.onclick = () => this.sort(heading);
    this.show();
  }

  /** Shows only the rows for which `selected` returns true; `null` shows all again. */
  select(selected, description = "") {
    this.selected = selected;
    this.selection.hidden = !selected;
    this.selection.querySelector("span").textContent = description;
    this.filter.value = "";
    this.show();
  }

  show(limit = this.limit) {
    this.limit = limit;
    const query = this.filter.value.trim().toLowerCase();
    const contains = (cell) => cell.textContent.toLowerCase().includes(query);
    const matches = (row) => !query || [...row.cells].some(contains);
    this.matching = this.rows.filter((row) => (this.selected?.(row) ?? true) && matches(row));
    const shown = new Set(this.matching.slice(0, this.limit));
    for (const row of this.rows) row.hidden = !shown.has(row);
    this.status.textContent = `${shown.size} of ${this.rows.length} shown`;
    this.more.hidden = shown.size === this.matching.length;
  }

  sort(heading) {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of this.headings) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";

    const numeric = heading.classList.contains("number");
    const key = (row) => {
      const text = row.cells[heading.cellIndex].textContent;
      if (!numeric) return text;
      // A cell without a mark sorts below every mark.
      return Number.isNaN(parseFloat(text)) ? -Number.MAX_VALUE : parseFloat(text);
    };
    const keys = new Map(this.rows.map((row) => [row, key(row)]));
    const compare = numeric ? (a, b) => a - b : collator.compare;
    this.rows.sort((a, b) => sign * compare(keys.get(a), keys.get(b)));
    this.body.replaceChildren(...this.rows);
    this.show();
  }
}

const [students] = [...document.querySelectorAll(".data-table")].map((it) => new DataTable(it));
const drawer = document.getElementById("drawer");
const detail = document.getElementById("detail");

/** The URL identifies the open student, so that it can be bookmarked and Back works. */
function openFromUrl() {
  const source = document.getElementById(location.hash.replace("#student-", "detail-"));
  if (!source) return drawer.close();
  detail.innerHTML = source.textContent;
  showMedia(detail);
  if (!drawer.open) drawer.showModal();
  drawer.scrollTop = 0;
}

/** Moves through the students in the order of the table. */
function step(by) {
  const links = students.matching.map((row) => row.querySelector("a"));
  const link = links[links.findIndex(({ hash }) => hash === location.hash) + by];
  if (link) location.replace(link.hash);
}

document.getElementById("previous").addEventListener("click", () => step(-1));
document.getElementById("next").addEventListener("click", () => step(1));
document.getElementById("close").addEventListener("click", () => drawer.close());
drawer.addEventListener("click", (event) => event.target === drawer && drawer.close());
drawer.addEventListener("close", () => {
  if (!drawer.open) history.replaceState(null, "", location.pathname + location.search);
});
// On the document, because the focus moves to the body when the focused element is replaced.
document.addEventListener("keydown", (event) => {
  if (!drawer.open || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "j") step(1);
  if (event.key === "k") step(-1);
});
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-students]");
  if (!link) return;
  const hashes = new Set(link.dataset.students.split(" ").map((it) => `#student-${it}`));
  students.select(
    (row) => hashes.has(row.querySelector("a").hash),
    `Only students ${link.dataset.who}`,
  );
});
addEventListener("hashchange", openFromUrl);
openFromUrl();
