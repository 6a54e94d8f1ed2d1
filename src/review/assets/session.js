// Shared by all views: requests to the server, the class list, and browser storage.

const token = new URLSearchParams(location.search).get("token");

/** Distinguishes this marker and results folder from others that were served on the same port. */
const scope = document.querySelector("main").dataset.scope;

function urlFor(path, fields = {}) {
  return `${path}?${new URLSearchParams({ ...fields, token })}`;
}

async function request(path, fields, options) {
  const url = urlFor(`/api/${path}`, { ...fields, hide: session.namesHidden });
  const response = await fetch(url, options).catch(() => {
    throw new Error(
      "Markwell is not responding. Saved marks are safe. Restart it and open the new address.",
    );
  });
  if (response.ok) return response.json();
  throw Object.assign(new Error(await response.text()), { code: response.status });
}

function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  return request(path, {}, { method: "POST", headers, body: JSON.stringify(body) });
}

/** A browser may forbid storage, or have no room left. The page then works without it. */
function withStorage(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** State that survives a reload of this tab. */
const tab = {
  get: (name) => withStorage(() => JSON.parse(sessionStorage.getItem(scope + name))),
  set: (name, value) =>
    withStorage(() => sessionStorage.setItem(scope + name, JSON.stringify(value))),
};

const collator = new Intl.Collator(undefined, { numeric: true });

const session = {
  items: [],
  students: new Map(),
  namesHidden: false,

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

  /** Sorts by the name on screen, so that the order does not reveal hidden names. */
  sorted(list, idOf) {
    return list.toSorted((a, b) => collator.compare(this.name(idOf(a)), this.name(idOf(b))));
  },
};
