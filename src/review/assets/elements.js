// Small helpers for building the page and for acting on it one step at a time.

const CONFLICT = "Saved, but another marker has given a different mark. Enter the one that stands.";

const byId = (id) => document.getElementById(id);

/** Strings among `children` stay text. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function plural(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/** Inserts markup that the server built, and in which it escaped all of a student's text. */
function fill(place, markup) {
  place.innerHTML = markup;
  showMedia(place, (digest) => address("/file", { digest }));
  for (const link of place.querySelectorAll("a[data-download]")) {
    link.href = address("/file", { digest: link.dataset.download });
  }
}

/** Reads a file that started closed, when it is first opened. */
async function openFile(details) {
  if (!details.open || !details.dataset.digest || details.children.length > 1) return;
  const place = details.appendChild(element("div"));
  fill(place, await request("view", { ...details.dataset }));
}

/** A button in a list, with a label on the left and a badge on the right. */
function listRow(label, words, tone, choose) {
  const badge = element("span", { className: `badge ${tone}` }, words);
  const properties = { type: "button", tabIndex: -1, onclick: () => act(choose) };
  return element("button", properties, element("span", {}, label), badge);
}

/** Only the current row is a tab stop, or a keyboard would have to cross the whole class. */
function markCurrent(list, row) {
  for (const old of list.querySelectorAll("[aria-current]")) {
    Object.assign(old, { ariaCurrent: null, tabIndex: -1 });
  }
  if (!row) return;
  Object.assign(row, { ariaCurrent: "true", tabIndex: 0 });
  const [box, own] = [list.getBoundingClientRect(), row.getBoundingClientRect()];
  if (own.top < box.top || own.bottom > box.bottom) {
    list.scrollTop += own.top - box.top - box.height / 3;
  }
}

function tell(news) {
  byId("news").textContent = news;
}

function raiseAlarm(words) {
  byId("alarm").textContent = words ?? "";
  byId("alarm").hidden = !words;
}

function complain(words) {
  const place = document.querySelector(".view:not([hidden]) .problem");
  if (place) place.textContent = words;
  else raiseAlarm(words);
}

let busy = false;
/** Whether some typing was dropped since the marker was last told so. */
let keysLost = false;

/** A 15 that lost its first key must not be saved as 5. */
function refuseLostKeys() {
  if (!keysLost) return;
  keysLost = false;
  throw new Error("Some keys came while the page was busy. Check the mark, and save it again.");
}

/**
 * Does one of the marker's actions. Until it ends, other actions and typing are dropped:
 * a key pressed too early must not put a mark on an answer that is not yet on screen.
 */
async function act(action) {
  if (busy) return;
  busy = true;
  document.body.dataset.busy = "";
  complain("");
  try {
    await action();
  } catch (error) {
    complain(error.message);
  } finally {
    busy = false;
    delete document.body.dataset.busy;
    byId("undo").disabled = session.undoable.length === 0;
  }
}

/** Puts the caret in a field, ready to overwrite it. */
function enter(field, value = field.value) {
  field.value = value;
  field.focus({ preventScroll: true });
  field.select();
}
