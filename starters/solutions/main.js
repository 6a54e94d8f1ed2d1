// Prints how many of the marks on one line are passes.
const line = require("fs").readFileSync(0, "utf8");
const marks = line.trim().split(" ").map(Number);
console.log(marks.filter((mark) => mark >= 50).length);
