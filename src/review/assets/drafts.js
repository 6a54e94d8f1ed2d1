// Unsaved input. The server stores it; the browser keeps a copy until the server confirms.

/** A request for each keystroke would delay the save that follows it. */
const SEND_DELAY_MILLISECONDS = 1000;

const drafts = {
  /** Keyed by the JSON of a list of strings. */
  all: new Map(),
  /** Not yet confirmed by the server. Null removes a draft. */
  unsent: new Map(),
  sending: false,
  timer: null,
  error: null,

  async load() {
    const stored = withStorage(() => Object.entries(localStorage)) ?? [];
    this.all = new Map(Object.entries(await request("drafts")));
    for (const [name, value] of stored.filter(([name]) => name.startsWith(scope))) {
      this.set(JSON.parse(name.slice(scope.length)), JSON.parse(value));
    }
  },

  get(key) {
    return this.all.get(JSON.stringify(key)) ?? null;
  },

  /** The keys whose first string is `kind`. */
  keys(kind) {
    return [...this.all.keys()].map((name) => JSON.parse(name)).filter((key) => key[0] === kind);
  },

  set(key, value) {
    const [name, text] = [JSON.stringify(key), JSON.stringify(value)];
    if (text === JSON.stringify(this.get(key))) {
      if (!this.unsent.has(name)) withStorage(() => localStorage.removeItem(scope + name));
      return;
    }
    if (value === null) this.all.delete(name);
    else this.all.set(name, value);
    this.unsent.set(name, value);
    const keptByBrowser = withStorage(() => {
      localStorage.setItem(scope + name, text);
      return true;
    });
    if (keptByBrowser) this.sendSoon();
    else this.send();
  },

  sendSoon() {
    this.timer ??= setTimeout(() => {
      this.timer = null;
      this.send();
    }, SEND_DELAY_MILLISECONDS);
  },

  /** One request at a time, so that an older draft never overwrites a newer one. */
  async send() {
    if (this.sending || this.unsent.size === 0) return;
    this.sending = true;
    try {
      while (this.unsent.size > 0) await this.sendOnce();
      this.error = null;
    } catch (error) {
      this.error = error.message;
      showAlert(this.error);
    } finally {
      this.sending = false;
    }
  },

  async sendOnce() {
    const sent = new Map(this.unsent);
    await post("drafts", Object.fromEntries(sent));
    for (const [name, value] of sent) {
      if (this.unsent.get(name) !== value) continue;
      this.unsent.delete(name);
      withStorage(() => localStorage.removeItem(scope + name));
    }
  },
};

document.addEventListener("visibilitychange", () => drafts.send());
addEventListener("beforeunload", (event) => {
  if (drafts.error) event.preventDefault();
});
