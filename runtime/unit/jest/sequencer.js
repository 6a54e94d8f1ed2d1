// Runs the files in the order of their names. Jest's own order depends on their sizes.
"use strict";

module.exports = class {
  sort(files) {
    return [...files].sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  cacheResults() {}
};
