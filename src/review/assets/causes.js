// The view of failures grouped by cause, where one ruling covers a group.

const causes = {
  groups: [],
  group: null,
  /** Each with its basis and its tick box. */
  members: [],
  form: new MarkForm("ruling", (unsaved) =>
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

  index(wanted = this.group) {
    return this.groups.findIndex(({ item, key }) => item === wanted?.item && key === wanted?.key);
  },

  async refreshList() {
    this.groups = await request("groups");
    const row = (group) => {
      const done = group.ruled === group.size;
      const words = done ? "✓ ruled" : `${group.size - group.ruled} open`;
      const button = listRow(this.title(group), words, done ? "good" : "plain", () =>
        this.show(group),
      );
      const where = [session.item(group.item)?.title ?? group.item, group.extent];
      button.firstChild.append(element("small", {}, where.filter(Boolean).join(" · ")));
      flagUnsaved(button, drafts.get(["cause", group.item, group.key]));
      return button;
    };
    byId("groups").replaceChildren(...this.groups.map(row));
    markCurrent(byId("groups"), byId("groups").children[this.index()]);
  },

  /** Takes in other markers' marks, in the open group too. */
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
    byId("cause").textContent = group ? this.title(group) : "No student has failed anything";
    byId("group").hidden = byId("example").hidden = byId("example-of").hidden = !found.length;
    this.showMembers(found);
    arrive();
    if (!found.length) return;

    byId("ruling-scale").textContent = session.item(group.item).scale;
    this.form.show(["cause", group.item, group.key], null);
    markCurrent(byId("groups"), byId("groups").children[this.index()]);
    await this.showExample(this.members[0].basis);
  },

  showMembers(found) {
    this.members = session.sorted(found, (member) => member.basis.student);
    byId("members").replaceChildren(...this.members.map((member) => this.memberRow(member)));
    this.showRulings();
    this.countTicked();
  },

  ticksKey() {
    return ["ticks", this.group.item, this.group.key];
  },

  /**
   * A student who was unticked stays so. One who has a manual mark is left out, unless the
   * marker ticked them while that very mark was on screen.
   */
  isTicked({ student, seen, by }) {
    const choice = new Map(drafts.get(this.ticksKey())).get(student);
    return choice !== false && (by.length === 0 || choice === String(seen));
  },

  tick({ student, seen }, ticked) {
    const choices = new Map(drafts.get(this.ticksKey())).set(student, ticked && String(seen));
    drafts.set(this.ticksKey(), [...choices]);
    this.countTicked();
  },

  memberRow(member) {
    const { basis, words, tone } = member;
    const onchange = () => this.tick(basis, member.box.checked);
    member.box = element("input", { type: "checkbox", checked: this.isTicked(basis), onchange });
    const name = session.name(basis.student);
    return element(
      "div",
      { className: "member" },
      element("label", {}, member.box, ` ${name}`),
      element("small", {}, basis.by.length ? `by ${[...new Set(basis.by)].join(", ")}` : ""),
      element("span", { className: `badge ${tone}` }, basis.given ? `✓ ${words}` : words),
      button("View", () => this.showExample(basis), { ariaLabel: `View ${name}` }),
    );
  },

  /** The manual marks in the group. Equal marks by one marker, for one reason, are one ruling. */
  showRulings() {
    const rulings = new Map();
    for (const { basis } of this.members.filter((member) => member.basis.given)) {
      const key = JSON.stringify([basis.given, basis.by]);
      if (!rulings.has(key)) rulings.set(key, []);
      rulings.get(key).push(basis);
    }
    const row = (bases) => {
      const [{ given, by }] = bases;
      const reason = given.comment && !session.namesHidden ? `: ${given.comment}` : "";
      const words = `${given.marks} by ${by.join(" and ")}${reason}`;
      const withdraw = button(`Withdraw from ${plural(bases.length, "student")}`, async () => {
        await changes.save(bases, { marks: null });
        await this.open({});
      });
      return element("div", { className: "member" }, element("span", {}, words), withdraw);
    };
    const largestFirst = [...rulings.values()].sort((a, b) => b.length - a.length);
    byId("rulings").replaceChildren(...largestFirst.map(row));
    byId("rulings-part").hidden = rulings.size === 0;
  },

  async showExample({ student, item }) {
    const { evidence, files } = await request("answer", { student, item });
    byId("example-of").textContent = `${session.item(item).title} · ${session.name(student)}`;
    fill(byId("example"), evidence + files);
    this.pane.scrollTop = 0;
  },

  ticked() {
    return this.members.filter(({ box }) => box.checked).map(({ basis }) => basis);
  },

  countTicked() {
    const { length } = this.ticked();
    byId("rule").textContent = `Give it to ${plural(length, "student")}`;
    byId("rule").disabled = length === 0;
  },

  async step(by) {
    const group = this.groups[this.index() + by];
    if (group) await this.show(group);
  },

  async submit() {
    if (this.members.length === 0) return;
    const ruling = this.form.ruling(session.item(this.group.item), "Give a reason for the ruling.");
    if (this.ticked().length === 0) throw new Error("Tick the students that the ruling covers.");
    await this.form.save(this.ticked(), ruling);
    await this.open({});
  },

  keys: {
    j: () => causes.step(1),
    k: () => causes.step(-1),
  },
  altKeys: {
    KeyF: () => causes.group && causes.form.put(session.item(causes.group.item).best),
    KeyZ: () => causes.group && causes.form.put(session.item(causes.group.item).worst),
  },
};
