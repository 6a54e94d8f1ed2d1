// Runs one file with Jest's usual runner, and reports each test as it starts and ends.
"use strict";

const fs = require("fs");
const path = require("path");
const reporter = require("./reporter.js");

const selection = path.join(__dirname, "selected");
const selected = fs.existsSync(selection) && new Set(fs.readFileSync(selection, "utf8").split("\n"));

function fullName(test) {
  const names = [];
  for (let it = test; it.parent; it = it.parent) {
    names.unshift(it.name);
  }
  return names.join(" > ");
}

function eventHandler(file) {
  const counts = new Map();
  let current = null;
  const end = (test, ending) => {
    if (test === current) {
      current = null;
      reporter.send("end", ending);
    }
  };
  return ({ name, test }) => {
    if (name === "test_start") {
      const title = fullName(test);
      const line = reporter.frames(test.asyncError).find(([it]) => it === file)?.[1] ?? 0;
      // A test is identified by its position: its title may come from the student's code.
      const place = line || title.replace(/[\r\n]/g, " ");
      counts.set(place, (counts.get(place) ?? 0) + 1);
      const id = `${file}::${place}#${counts.get(place)}`;
      if (selected && !selected.has(id)) {
        test.mode = "skip";
        return;
      }
      current = test;
      reporter.send("start", { id, file, name: title, line });
    } else if (name === "test_skip" || name === "test_todo") {
      end(test, { status: "skipped" });
    } else if (name === "test_done") {
      // An entry is the error, or the error together with the place where the test is defined.
      const errors = test.errors.map((it) => (Array.isArray(it) ? (it[0] ?? it[1]) : it));
      const problem = errors.length ? reporter.problem(errors[0]) : undefined;
      end(test, { status: problem ? "failed" : "passed", problem });
    }
  };
}

/** Makes the concurrent tests run one by one, so that each has its own time and result. */
function serialize({ name }, state) {
  if (name === "run_start") {
    const blocks = [state.rootDescribeBlock];
    for (const block of blocks) {
      block.children?.forEach((child) => blocks.push(Object.assign(child, { concurrent: false })));
    }
  }
}

module.exports = async (globalConfig, config, environment, runtime, testPath, ...rest) => {
  const file = reporter.relative(testPath);
  const report = eventHandler(file);
  const own = environment.handleTestEvent?.bind(environment);
  environment.handleTestEvent = async (event, state) => {
    serialize(event, state);
    report(event);
    await own?.(event, state);
  };
  reporter.send("load", `${file}::`);
  const circus = require(reporter.circus);
  try {
    return await (circus.default ?? circus)(globalConfig, config, environment, runtime, testPath, ...rest);
  } catch (error) {
    reporter.broken(testPath, error);
    throw error;
  }
};
