# nanobench's tables. A case is named by its table's title, if that is not the default, by its own
# name, and by its complexityN or other columns that come before its time.
marks: [NANOBENCH_ENDLESS, N6ankerl9nanobench]
figures:
  - heading: &heading '^\|(?:[^|]*\|)*? *(?P<unit>[^\s|/]+)/[^|]* \|[^|]*/s \| +err% \|(?:.*\|)? (?:benchmark|(?P<case1>[^|]*))$'
    match: '^(?:\| *[\d,.]+% )?(?:\|(?P<case3>.*?))??\| *(?P<value>[\d,]+\.\d+) \| *[\d,.]+ \| *[\d,.]+% \|[^`]*`(?P<case2>(?:[^`]|``)*)`'
    decimal: point
    numbered: true
  # This is the row of a benchmark that nanobench could not time.
  - heading: *heading
    match: '^[| -]*(?P<value>:boom:) `(?P<case2>(?:[^`]|``)*)`'
    numbered: true
    optional: true
