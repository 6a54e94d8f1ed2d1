// Replaces Jest's own report. It passes on why a file could not be run.
"use strict";

const reporter = require("./reporter.js");

module.exports = class {
  onTestResult(file, result) {
    if (result.testExecError) {
      reporter.broken(file.path, result.testExecError);
    }
  }
};
