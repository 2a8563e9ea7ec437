"""Internal: names, dates and quantities as placeholders, after Konstas et al. (2017).

A prepared corpus keeps its graphs and sentences whole, since a model's output must be restored and
its references printed. It only marks which words say each entity (`spans`). The data loader then
puts in the placeholders (`entities`), and the search takes them out again (`restoration`).
"""
