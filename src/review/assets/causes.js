// The view of failures grouped by cause, where one ruling covers a group.

const causes = {
  groups: [],
  group: null,
  /** Each with its basis and its tick box. */
  members: [],
  value: byId("ruling-value"),
  comment: byId("ruling-comment"),

  async open() {
    await this.refresh();
    await this.show(this.groups[this.place()] ?? this.groups[0]);
  },

  place() {
    const { item, key } = this.group ?? {};
    return this.groups.findIndex((group) => group.item === item && group.key === key);
  },

  async refresh() {
    this.groups = await request("groups");
    const row = (group) => {
      const done = group.ruled === group.size;
      const words = done ? "✓ ruled" : `${group.size - group.ruled} open`;
      const button = listRow(this.title(group), words, done ? "good" : "plain", () =>
        this.show(group),
      );
      const where = [session.item(group.item)?.title ?? group.item, group.extent];
      button.firstChild.append(element("small", {}, where.filter(Boolean).join(" · ")));
      return button;
    };
    byId("groups").replaceChildren(...this.groups.map(row));
    markCurrent(byId("groups"), byId("groups").children[this.place()]);
  },

  title({ size, cause }) {
    return `${plural(size, "student")}: ${cause.replaceAll("`", "")}`;
  },

  async show(group) {
    const found = group ? await request("members", { item: group.item, digest: group.key }) : [];
    this.group = group;
    this.members = session.sorted(found, (member) => member.basis.student);
    byId("cause").textContent = group ? this.title(group) : "No student has failed anything";
    byId("group").hidden = byId("example").hidden = byId("example-of").hidden = !found.length;
    if (!found.length) return;

    byId("ruling-scale").textContent = session.item(group.item).scale;
    byId("members").replaceChildren(...this.members.map((member) => this.memberRow(member)));
    this.countTicked();
    await this.showExample(this.members[0].basis);
    markCurrent(byId("groups"), byId("groups").children[this.place()]);
    this.comment.value = "";
    enter(this.value, "");
  },

  /** Someone who already has a person's mark is left out unless the marker ticks them. */
  memberRow(member) {
    const { basis, words, tone } = member;
    member.box = element("input", { type: "checkbox", checked: !basis.given });
    const name = session.name(basis.student);
    const onclick = () => act(() => this.showExample(basis));
    return element(
      "div",
      { className: "member" },
      element("label", {}, member.box, ` ${name}`),
      element("span", { className: `badge ${tone}` }, basis.given ? `✓ ${words}` : words),
      element("button", { type: "button", ariaLabel: `View ${name}`, onclick }, "View"),
    );
  },

  async showExample({ student, item }) {
    const { evidence, files } = await request("answer", { student, item });
    byId("example-of").textContent = `${session.item(item).title} · ${session.name(student)}`;
    fill(byId("example"), evidence + files);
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
    const group = this.groups[this.place() + by];
    if (group) await this.show(group);
  },

  async submit() {
    refuseLostKeys();
    const [bases, marks, reason] = [
      this.ticked(),
      this.value.value.trim(),
      this.comment.value.trim(),
    ];
    if (bases.length === 0) throw new Error("Tick the students that the ruling covers.");
    if (!marks) throw new Error(`Give a mark: ${session.item(this.group.item).scale}.`);
    if (!reason) {
      this.comment.focus();
      throw new Error("Give a reason for the ruling.");
    }
    const agreed = await session.save(bases, marks, reason);
    tell(`${marks} saved for ${plural(bases.length, "student")}.`);
    await this.open();
    if (!agreed) throw new Error(CONFLICT);
  },

  keys: {
    j: () => causes.step(1),
    k: () => causes.step(-1),
    f: () => enter(causes.value, session.item(causes.group?.item)?.best),
    z: () => enter(causes.value, session.item(causes.group?.item)?.worst),
    m: () => enter(causes.value),
    c: () => causes.comment.focus(),
  },
};

byId("members").onchange = () => causes.countTicked();
