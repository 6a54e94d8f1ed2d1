// The view of failures grouped by cause, where one mark applies to a whole group.

const causes = {
  groups: [],
  group: null,
  /** Each has its basis and its checkbox. */
  members: [],
  form: new MarkForm("group", (unsaved) =>
    flagUnsaved(byId("groups").children[causes.index()], unsaved),
  ),
  pane: byId("example-pane"),

  position() {
    return { view: "causes", item: this.group?.item, key: this.group?.key };
  },

  async open(position) {
    await this.refreshList();
    const index = this.index(position.key ? position : this.group);
    await this.show(this.groups[index] ?? this.groups[0]);
  },

  index(group = this.group) {
    return this.groups.findIndex(({ item, key }) => item === group?.item && key === group?.key);
  },

  async refreshList() {
    this.groups = await request("groups");
    const row = (group) => {
      const done = group.ruled === group.size;
      const text = done ? "✓ marked" : `${group.size - group.ruled} unmarked`;
      const button = listRow(this.title(group), text, done ? "good" : "plain", () =>
        this.show(group),
      );
      const where = [session.item(group.item)?.title ?? group.item, group.extent];
      button.firstChild.append(element("small", {}, where.filter(Boolean).join(" · ")));
      flagUnsaved(button, drafts.get(["cause", group.item, group.key]));
      return button;
    };
    byId("groups").replaceChildren(...this.groups.map(row));
    setCurrentRow(byId("groups"), byId("groups").children[this.index()]);
  },

  /** Loads other markers' marks, including those in the open group. */
  async refresh() {
    const { group, members } = this;
    await this.refreshList();
    const found = await this.membersOf(group);
    if (!busy && members === this.members) this.showMembers(found);
  },

  membersOf(group) {
    return group ? request("members", { item: group.item, digest: group.key }) : [];
  },

  title({ size, cause }) {
    return `${plural(size, "student")}: ${cause.replaceAll("`", "")}`;
  },

  async show(group) {
    const found = await this.membersOf(group);
    this.group = group;
    byId("cause").textContent = group ? this.title(group) : "No failures";
    byId("group").hidden = byId("example").hidden = byId("example-of").hidden = !found.length;
    this.showMembers(found);
    onNavigate();
    if (!found.length) return;

    byId("group-scale").textContent = session.item(group.item).scale;
    this.form.show(["cause", group.item, group.key], null);
    setCurrentRow(byId("groups"), byId("groups").children[this.index()]);
    await this.showExample(this.members[0].basis);
  },

  showMembers(found) {
    this.members = session.sorted(found, (member) => member.basis.student);
    byId("members").replaceChildren(...this.members.map((member) => this.memberRow(member)));
    this.showMarks();
    this.showSelectedCount();
  },

  selectionKey() {
    return ["ticks", this.group.item, this.group.key];
  },

  /**
   * An unchecked student stays unchecked. One who has a manual mark is unchecked, unless the
   * marker checked the box while that same mark was on screen.
   */
  isSelected({ student, seen, by }) {
    const choice = new Map(drafts.get(this.selectionKey())).get(student);
    return choice !== false && (by.length === 0 || choice === String(seen));
  },

  select({ student, seen }, selected) {
    const choices = new Map(drafts.get(this.selectionKey())).set(student, selected && String(seen));
    drafts.set(this.selectionKey(), [...choices]);
    this.showSelectedCount();
  },

  memberRow(member) {
    const { basis, words, tone } = member;
    const onchange = () => this.select(basis, member.box.checked);
    member.box = element("input", { type: "checkbox", checked: this.isSelected(basis), onchange });
    const name = session.name(basis.student);
    return element(
      "div",
      { className: "row member" },
      element("label", {}, member.box, ` ${name}`),
      element("small", {}, basis.by.length ? `by ${[...new Set(basis.by)].join(", ")}` : ""),
      element("span", { className: `badge ${tone}` }, basis.given ? `✓ ${words}` : words),
      button("View", () => this.showExample(basis), { ariaLabel: `View ${name}` }),
    );
  },

  /** The manual marks in the group. Marks with the same value, marker and reason share a row. */
  showMarks() {
    const marked = this.members.map(({ basis }) => basis).filter(({ given }) => given);
    const marks = Map.groupBy(marked, ({ given, by }) => JSON.stringify([given, by]));
    const row = (bases) => {
      const [{ given, by }] = bases;
      const reason = given.comment && !session.namesHidden ? `: ${given.comment}` : "";
      const text = `${given.marks} by ${by.join(" and ")}${reason}`;
      const withdraw = button(`Withdraw from ${plural(bases.length, "student")}`, async () => {
        await changes.save(bases, { marks: null });
        await this.open({});
      });
      return element("div", { className: "row member" }, element("span", {}, text), withdraw);
    };
    const largestFirst = [...marks.values()].sort((a, b) => b.length - a.length);
    byId("group-marks").replaceChildren(...largestFirst.map(row));
    byId("group-marks-part").hidden = marks.size === 0;
  },

  async showExample({ student, item }) {
    const { evidence, files } = await request("answer", { student, item });
    byId("example-of").textContent = `${session.item(item).title} · ${session.name(student)}`;
    setMarkup(byId("example"), evidence + files);
    this.pane.scrollTop = 0;
  },

  selected() {
    return this.members.filter(({ box }) => box.checked).map(({ basis }) => basis);
  },

  showSelectedCount() {
    const { length } = this.selected();
    byId("apply").textContent = `Apply to ${plural(length, "student")}`;
    byId("apply").disabled = length === 0;
  },

  async step(by) {
    const group = this.groups[this.index() + by];
    if (group) await this.show(group);
  },

  async submit() {
    if (this.members.length === 0) return;
    const mark = this.form.toMark(session.item(this.group.item), "Give a reason for this mark.");
    if (this.selected().length === 0) throw new Error("Select the students who get this mark.");
    await this.form.save(this.selected(), mark);
    await this.open({});
  },

  keys: {},
  altKeys: {
    KeyF: () => causes.group && causes.form.setMarks(session.item(causes.group.item).best),
    KeyZ: () => causes.group && causes.form.setMarks(session.item(causes.group.item).worst),
  },
};
