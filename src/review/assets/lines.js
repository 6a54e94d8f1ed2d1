// Comments on lines of the answer on screen. Each is stored under the item `line:DIGEST:NUMBER`,
// or in a notebook `line:DIGEST:CELL.NUMBER`.

/** The number of an item's line, and that of its cell if it has one. */
function placeOf(item) {
  const [line, cell] = item.split(":")[2].split(".").reverse();
  return { line, cell };
}

function describePlace(item) {
  const { line, cell } = placeOf(item);
  return cell ? `cell ${cell}, line ${line}` : `line ${line}`;
}

/** The item for a line of the file that holds `node`. */
function lineItem(node, line, cell) {
  const place = cell === undefined ? line : `${cell}.${line}`;
  return `line:${node.closest(".file").dataset.digest}:${place}`;
}

const lineComments = {
  student: null,
  /** By item, for the lines that have or had a comment. */
  bases: new Map(),

  async show(student, bases) {
    this.student = student;
    this.bases = new Map(bases.map((basis) => [basis.item, basis]));
    for (const details of byId("files").querySelectorAll(".file")) this.addChooser(details);
    const saved = bases.filter((basis) => basis.given).map((basis) => basis.item);
    const typed = drafts.keys("line").filter((key) => key[1] === student);
    for (const item of new Set([...saved, ...typed.map((key) => key[2])])) {
      const details = this.file(item);
      if (details) {
        details.open = true;
        await openFile(details);
        this.addChooser(details);
      }
      this.draw(item);
    }
  },

  file(item) {
    return byId("files").querySelector(`.file[data-digest="${item.split(":")[1]}"]`);
  },

  line(item) {
    const { line, cell } = placeOf(item);
    const block = cell ? `[data-cell="${cell}"]` : "pre:not([data-cell])";
    return this.file(item)?.querySelector(`.source ${block} > [data-line="${line}"]`);
  },

  key(item) {
    return ["line", this.student, item];
  },

  /** Adds a field for choosing a line without the mouse. */
  addChooser(details) {
    const source = details.querySelector(".source");
    if (!source || details.querySelector(".line-chooser")) return;
    const field = (ariaLabel) => element("input", { type: "number", min: 1, ariaLabel });
    const number = field("Line to comment on");
    const hasCells = source.matches(".notebook");
    const fields = hasCells ? ["cell ", field("Cell to comment on"), " line ", number] : [number];
    const open = button("Comment", () => this.choose(number));
    const hint = "Click a line's number to comment on it, or type the number: ";
    source.after(element("p", { className: "line-chooser quiet" }, hint, ...fields, " ", open));
  },

  focusChooser() {
    answers.showAllLines();
    const field = byId("files").querySelector(".file[open] .line-chooser input");
    if (field) field.focus();
    else answers.rejectKey("To comment on a line, first open a text file.");
  },

  choose(field) {
    const fields = [...field.parentElement.querySelectorAll("input")];
    const [line, cell] = fields.map((it) => Number(it.value)).reverse();
    if (cell !== undefined && !line) return fields.at(-1).focus();
    this.edit(lineItem(field, line, cell));
    for (const it of fields) it.value = "";
  },

  edit(item) {
    if (!this.line(item)) throw new Error("The file has no such line.");
    this.draw(item, true);
    byId(item).focus();
  },

  draw(item, editing = false) {
    byId(`at-${item}`)?.remove();
    const [draft, stored] = [drafts.get(this.key(item)), this.bases.get(item)?.given?.comment];
    if (!editing && draft === null && !stored) return;
    const box = element("div", { id: `at-${item}`, className: "line-comment" });
    if (editing || draft !== null) box.append(...this.editor(item, draft ?? stored ?? "", stored));
    else box.append(...this.display(item, stored));
    const line = this.line(item);
    if (line) return line.after(box);
    const where = this.file(item) ? "the file, which is not shown" : "an earlier version";
    box.prepend(element("p", {}, `For ${describePlace(item)} of ${where}:`));
    byId("old-comments").append(box);
  },

  display(item, text) {
    const by = element("small", {}, [...new Set(this.bases.get(item).by)].join(", "));
    const edit = button("Edit", () => this.edit(item));
    const remove = button("Delete", () => this.save(item, null));
    return [element("p", {}, text), element("div", { className: "row" }, by, edit, remove)];
  },

  editor(item, value, stored = "") {
    const label = `Comment on ${describePlace(item)}; the student will read it`;
    const field = element("textarea", { id: item, value, ariaLabel: label, placeholder: label });
    field.oninput = () => this.saveDraft(item, field.value.trim() === stored ? null : field.value);
    const save = button("Save comment ", () => this.submit(field), { className: "primary" });
    save.append(element("kbd", {}, "Ctrl+Enter"));
    const discard = button("Discard", () => this.discard(item));
    return [field, element("div", { className: "row" }, save, discard)];
  },

  saveDraft(item, draft) {
    drafts.set(this.key(item), draft);
    answers.showDrafts(this.student);
  },

  discard(item) {
    this.saveDraft(item, null);
    this.draw(item);
    keyboard.leaveField();
  },

  submit({ id: item, value }) {
    const same = value.trim() === (this.bases.get(item)?.given?.comment ?? "");
    return same ? this.discard(item) : this.save(item, value.trim() || null);
  },

  async save(item, comment) {
    const { student } = this;
    const basis = this.bases.get(item) ?? { student, item, work: item.split(":")[1], seen: [] };
    await changes.save([basis], { marks: null, comment }, { ...answers.position(), line: item });
    this.saveDraft(item, null);
    const { lines } = await answers.fetchAnswer(student);
    this.bases.set(item, lines.find((it) => it.item === item));
    this.discard(item);
  },
};

byId("files").addEventListener("click", ({ target, clientX }) => {
  const line = target.closest(".source [data-line]");
  if (!line) return;
  const margin = line.getBoundingClientRect().left + parseFloat(getComputedStyle(line).paddingLeft);
  const item = lineItem(line, line.dataset.line, line.parentElement.dataset.cell);
  if (clientX <= margin) act(() => lineComments.edit(item));
});
