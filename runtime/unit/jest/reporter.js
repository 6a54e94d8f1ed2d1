// Writes the events of a test run to the reply channel. src/frameworks/log.rs describes them.
"use strict";

const fs = require("fs");
const path = require("path");

const MAX_CHARACTERS = 4000;
const folder = process.cwd();
const exit = process.exit.bind(process);
const reply = fs.openSync(process.env.MARKWELL_REPLY, "a");
delete process.env.MARKWELL_REPLY;

function send(event, details) {
  // JSON has no place for half of a surrogate pair.
  const valid = (_, value) => (typeof value === "string" ? Buffer.from(value).toString() : value);
  fs.appendFileSync(reply, JSON.stringify({ [event]: details }, valid) + "\n");
}

function relative(file) {
  return path.relative(folder, file).split(path.sep).join("/");
}

/** The file and line of each frame outside the libraries, innermost first. */
function frames(error) {
  const found = String(error?.stack).matchAll(/^\s+at (?:.*?\()?(?:file:\/\/)?(.+?):(\d+):\d+\)?$/gm);
  const isOwn = ([, file]) => path.isAbsolute(file) && !/node_modules|nodejs/.test(file);
  return [...found].filter(isOwn).map(([, file, line]) => [relative(file), Number(line)]);
}

function problem(error) {
  const message = String(error?.message ?? error).slice(0, MAX_CHARACTERS);
  const isAssertion = error?.matcherResult || /^AssertionError/.test(error?.name);
  const name = error?.name ?? /^\w+Error\b/.exec(error?.stack)?.[0] ?? "Error";
  const exception = isAssertion || /^\S*expect\S*[(.]/.test(message) ? "" : String(name);
  return { exception, message, frames: frames(error) };
}

module.exports = {
  send,
  relative,
  frames,
  problem,
  broken: (file, error) => send("broken", { scope: `${relative(file)}::`, problem: problem(error) }),
  finish() {
    send("finished", true);
    exit(0);
  },
};
