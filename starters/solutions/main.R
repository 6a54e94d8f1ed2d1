# Prints how many of the marks on one line are passes.
marks <- scan(file("stdin"), quiet = TRUE)
cat(sum(marks >= 50), "\n", sep = "")
