// The class report: sorts and filters its tables, and opens one student's detail.

const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

/** A table with a filter, sortable columns and a limit on the rows shown. */
class Listing {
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

    this.filter.addEventListener("input", () => this.show());
    this.selection.querySelector("button").addEventListener("click", () => this.select(null));
    this.more.addEventListener("click", () => {
      this.limit = Infinity;
      this.show();
    });
    for (const heading of this.headings) {
      heading.addEventListener("click", () => this.sort(heading));
    }
    this.show();
  }

  /** Narrows the table to the rows for which `selected` holds; `null` shows all again. */
  select(selected, description = "") {
    this.selected = selected;
    this.selection.hidden = !selected;
    this.selection.querySelector("span").textContent = description;
    this.filter.value = "";
    this.show();
  }

  show() {
    const wanted = this.filter.value.trim().toLowerCase();
    const holds = (cell) => cell.textContent.toLowerCase().includes(wanted);
    const matches = (row) => !wanted || [...row.cells].some(holds);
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
      // What has no mark yet sorts below every mark.
      return Number.isNaN(parseFloat(text)) ? -Number.MAX_VALUE : parseFloat(text);
    };
    const keys = new Map(this.rows.map((row) => [row, key(row)]));
    const compare = numeric ? (a, b) => a - b : collator.compare;
    this.rows.sort((a, b) => sign * compare(keys.get(a), keys.get(b)));
    this.body.replaceChildren(...this.rows);
    this.show();
  }
}

const [students] = [...document.querySelectorAll(".listing")].map((it) => new Listing(it));
const drawer = document.getElementById("drawer");
const detail = document.getElementById("detail");

/** The address names the open student, so that it can be bookmarked and Back works. */
function followAddress() {
  const source = document.getElementById(location.hash.replace("#student-", "detail-"));
  if (!source) return drawer.close();
  detail.innerHTML = source.textContent;
  showMedia(detail, embeddedFile);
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
// On the document, since the focus falls to the body when the focused element is replaced.
document.addEventListener("keydown", (event) => {
  if (!drawer.open || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "j") step(1);
  if (event.key === "k") step(-1);
});
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-students]");
  if (!link) return;
  const addresses = new Set(link.dataset.students.split(" ").map((it) => `#student-${it}`));
  students.select(
    (row) => addresses.has(row.querySelector("a").hash),
    `Only students ${link.dataset.who}`,
  );
});
addEventListener("hashchange", followAddress);
followAddress();
