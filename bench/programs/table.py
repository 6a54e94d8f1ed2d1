"""Summarises a list of marks with pandas, for the benchmark."""

import pandas as pd  # type: ignore[import-untyped]

table = pd.DataFrame({"mark": [int(word) for word in input().split()]})
mark = table["mark"]
bands_STUDENT = table.groupby(mark // 25).size()
print("passes", (mark >= 50).sum())
print("best", mark.max())
print(f"mean {mark.mean():.2f}")
print("bands", len(bands_STUDENT))
