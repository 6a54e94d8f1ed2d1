// Runs Jest in this process on the test files that the arguments name.
"use strict";

const fs = require("fs");
const path = require("path");
const { createRequire } = require("module");
const reporter = require("./reporter.js");

/** The `require` of the course's own Jest, or else of the one on PATH. */
function jestRequire() {
  const own = path.resolve("node_modules", "jest", "package.json");
  const commands = process.env.PATH.split(path.delimiter).map((it) => path.join(it, "jest"));
  const start = fs.realpathSync([own, ...commands].find((it) => fs.existsSync(it)));
  return createRequire(createRequire(start).resolve("jest-cli"));
}

const load = jestRequire();
const core = createRequire(load.resolve("@jest/core"));
reporter.circus = createRequire(core.resolve("jest-config")).resolve("jest-circus/runner");
// The packages that are installed beside Jest, such as Babel's presets.
process.env.NODE_PATH = path.resolve(load.resolve("jest-cli/package.json"), "..", "..");
require("module").Module._initPaths();
process.env.NODE_ENV ??= "test";

const options = {
  _: process.argv.slice(2).map((file) => path.resolve(file)),
  runTestsByPath: true,
  testMatch: ["**/*"],
  testRegex: [],
  testRunner: path.join(__dirname, "runner.js"),
  testSequencer: path.join(__dirname, "sequencer.js"),
  reporters: [path.join(__dirname, "silent.js")],
  runInBand: true,
  maxConcurrency: 1,
  bail: 0,
  ci: true,
  collectCoverage: false,
  watchman: false,
};
load("@jest/core")
  .runCLI(options, [process.cwd()])
  .then(() => reporter.finish());
