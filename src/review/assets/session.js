// What the views share: requests to the server, the class, saving and undoing.

const token = new URLSearchParams(location.search).get("token");

function address(path, fields = {}) {
  return `${path}?${new URLSearchParams({ ...fields, token })}`;
}

async function request(path, fields, options) {
  const response = await fetch(address(`/api/${path}`, fields), options).catch(() => {
    throw new Error("Markwell does not answer. Marks that it confirmed are safe; start it again.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

const collator = new Intl.Collator(undefined, { numeric: true });

const session = {
  items: [],
  students: new Map(),
  namesHidden: false,
  /** For each ruling of this sitting, the rulings that take it back. */
  undoable: [],
  /** How many marks the views know of, to tell when someone else has marked. */
  marks: 0,

  async load() {
    const { items, students } = await request("overview");
    this.items = items;
    this.students = new Map(students.map((student) => [student.id, student]));
  },

  item(id) {
    return this.items.find((item) => item.id === id);
  },

  name(id) {
    const student = this.students.get(id);
    if (!this.namesHidden) return student?.name ?? id;
    return student ? `Student ${student.alias}` : "Earlier work";
  },

  /** Sorts by the name on screen, so that the order gives no hidden name away. */
  sorted(list, idOf) {
    return list.toSorted((a, b) => collator.compare(this.name(idOf(a)), this.name(idOf(b))));
  },

  /** Gives one mark on each basis. Resolves, once it is on disk, to whether all agree with it. */
  async save(bases, marks, comment) {
    const { ids, conflicts } = await this.post(
      bases.map((basis) => ({ ...basis, marks, comment })),
    );
    // A single ruling on a pair makes two marks; any other makes one for each student.
    const seen = (index) => (bases.length === 1 ? ids : [ids[index]]);
    this.undoable.push(
      bases.map((basis, index) => ({ ...basis, ...basis.given, seen: seen(index) })),
    );
    return conflicts === 0;
  },

  /** Restores what the last ruling replaced, and resolves to the first basis of that ruling. */
  async undo() {
    const rulings = this.undoable.at(-1);
    const { ids } = await this.post(rulings);
    this.undoable.pop();
    // An earlier ruling on the same answer must now overrule the restored mark instead.
    rulings.forEach(({ student, item }, index) => {
      const same = this.undoable.flat().filter((it) => it.student === student && it.item === item);
      for (const earlier of same) earlier.seen = rulings.length === 1 ? ids : [ids[index]];
    });
    return rulings[0];
  },

  async post(rulings) {
    const headers = { "Content-Type": "application/json" };
    const reply = await request(
      "marks",
      {},
      { method: "POST", headers, body: JSON.stringify(rulings) },
    );
    this.marks += reply.ids.length;
    return reply;
  },
};
